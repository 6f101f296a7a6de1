package delimited

import (
	"testing"

	"pgregory.net/rapid"
)

func TestCellsAreCountedAsTheyAreRead(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		for _, text := range rapid.SliceOfN(rapid.StringOf(rapid.RuneFrom([]rune("a,,\t\"\"\n\r \u00a0"))), 20, 20).Draw(t, "texts") {
			for _, separator := range ",\t " {
				rows, err := newReader(text, separator).ReadAll()
				widest := 0
				for _, row := range rows {
					widest = max(widest, len(row))
				}
				if got := cells(text, byte(separator)); err != nil || got != len(rows)*widest {
					t.Fatalf("%q by %q has %d cells, but is read as %q, %v", text, separator, got, rows, err)
				}
			}
		}
	})
}

package excerpt

import (
	"strings"
	"testing"
)

func TestACutIsMarkedAndSplitsNoCharacter(t *testing.T) {
	for _, c := range [][2]string{
		{Of("café", 5), "café"},
		{Of("café", 4), "caf…"},
		{Line(" né\n\tà ", 4), "né à"},
		{Line("né à Paris", 4), "né à…"},
		{Line("a"+strings.Repeat(" ", 100), 4), "a"},
		{Line("a"+strings.Repeat(" ", 100)+"b", 4), "a…"},
	} {
		if c[0] != c[1] {
			t.Errorf("got %q, want %q", c[0], c[1])
		}
	}
}

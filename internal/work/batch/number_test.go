package batch

import (
	"strings"
	"testing"
)

func TestNumbersAreReadOrRefusedButNotGuessed(t *testing.T) {
	for _, c := range []struct {
		cell, decimal string
		amongCommas   bool
		want          string // or part of the error
	}{
		{"007", "", false, "7"},
		{"+.50", "", false, "0.50"},
		{"−1 234.5", "", false, "-1234.5"},
		{"1.5E+30", "", false, "1.5E+30"},
		{"1.234", "", false, "1.234"},
		{"1.234", "", true, "ambiguous"},
		{"1.25", "", true, "1.25"},
		{"1,234", "", false, "ambiguous"},
		{"1.234,5", "", false, "ambiguous"},
		{"1.234,5", comma, true, "1234.5"},
		{"12,34,567.80", point, true, "1234567.80"},
		{"1,5", point, true, "decimal point"},
		{"1.5", comma, false, "decimal comma"},
		{"$5", "", false, "not a number"},
		{"-", "", false, "not a number"},
		{"1 2", "", false, "not a number"},
	} {
		got, err := number(c.cell, c.decimal, c.amongCommas)
		if err == nil && string(got) != c.want || err != nil && (c.want[0] < 'a' || !strings.Contains(err.Error(), c.want)) {
			t.Errorf("%+v gave %s, %v", c, got, err)
		}
	}
}

package batch

import (
	"slices"
	"strconv"
	"strings"
	"unicode"

	"beadle/internal/ground/fault"
	"beadle/internal/ground/schema"
)

// columns are a table's column names.
type columns []string

// slug makes a name that a template can use, as Order_id from "Order id".
func slug(name string) string {
	return strings.Join(strings.FieldsFunc(name, func(r rune) bool {
		return !unicode.In(r, unicode.Letter, unicode.Digit, unicode.Mark)
	}), "_")
}

func letters(name string) string { return strings.ReplaceAll(slug(name), "_", "") }

// find returns the column of a name, or -1. Unless one has exactly that name, case and punctuation do not count.
func (c columns) find(name string) (int, error) {
	found, wanted := slices.Index(c, strings.TrimSpace(name)), letters(name)
	if found >= 0 || wanted == "" {
		return found, nil
	}
	for i, column := range c {
		if !strings.EqualFold(letters(column), wanted) {
			continue
		} else if found >= 0 {
			return 0, fault.New(fault.Invalid, "%.60q could be the column %.60q or %.60q; rename one, or choose with --map", name, c[found], column)
		}
		found = i
	}
	return found, nil
}

// need is find for a column that must be there. Where names the option that asks for it.
func (c columns) need(where, name string) (int, error) {
	i, err := c.find(name)
	if i < 0 {
		return 0, fault.New(fault.Invalid, "%s: the file has no column %.60q%s", where, name, schema.Suggest(name, c))
	}
	return i, err
}

// names hands out names that differ by more than case.
type names map[string]bool

// take returns the first of name, name+"_2" and so on that is free.
func (n names) take(name string) string {
	free := name
	for i := 2; n.has(free); i++ {
		free = name + "_" + strconv.Itoa(i)
	}
	n[strings.ToLower(free)] = true
	return free
}

func (n names) has(name string) bool { return n[strings.ToLower(name)] }

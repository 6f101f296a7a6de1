package index

import (
	"maps"
	"slices"

	"beadle/internal/ground/fault"
)

// rule is one demand of a filter. It passes the slots under the keys of a list that match or, if negated, all others.
type rule struct {
	list    int64
	matches func(key []byte) bool
	negated bool
}

func oneOf(list int64, keys ...string) rule {
	set := make(map[string]bool, len(keys))
	for _, key := range keys {
		set[key] = true
	}
	return rule{list: list, matches: func(key []byte) bool { return set[string(key)] }}
}

// rules returns all of the filter's demands but that on readers.
func (f Filter) rules() (rules []rule, err error) {
	if len(f.Names) > 0 {
		rules = append(rules, oneOf(nameList, f.Names...))
	}
	if f.AnyTag && len(f.Tags) > 0 {
		rules = append(rules, oneOf(tagList, f.Tags...))
	} else {
		for _, tag := range f.Tags {
			rules = append(rules, oneOf(tagList, tag))
		}
	}
	for _, c := range f.Metadata {
		r, err := c.rule()
		if err != nil {
			return nil, err
		}
		rules = append(rules, r)
	}
	return rules, nil
}

// orders has the results of comparing a field with a value that satisfy each operator. ne is eq, negated.
var orders = map[string][]int{"eq": {0}, "ne": {0}, "in": {0}, "gt": {1}, "gte": {0, 1}, "lt": {-1}, "lte": {-1, 0}}

func (c Condition) rule() (rule, error) {
	wanted := orders[c.Op]
	if wanted == nil {
		return rule{}, fault.New(fault.Invalid, "the filter on %q has the operator %q; use eq, ne, in, gt, gte, lt or lte", c.Field, c.Op)
	}
	values, ok := c.values()
	if !ok {
		return rule{}, fault.New(fault.Invalid,
			"the filter on %q needs a string, a number or a boolean to compare with, or for in a list of them", c.Field)
	}
	alike := map[value][]value{} // so that a long list costs no more than a short one
	for _, v := range values {
		alike[v.likeness()] = append(alike[v.likeness()], v)
	}
	return rule{list: valueList(c.Field), negated: c.Op == "ne", matches: func(key []byte) bool {
		have, candidates := parseValue(string(key)), values
		if c.Op == "in" {
			candidates = alike[have.likeness()]
		}
		return slices.ContainsFunc(candidates, func(v value) bool {
			order, ok := have.compare(v)
			return ok && slices.Contains(wanted, order)
		})
	}}, nil
}

func (c Condition) values() (values []value, ok bool) {
	var decoded any
	if decodeJSON(c.Value, &decoded) != nil {
		return nil, false
	}
	all := []any{decoded}
	if c.Op == "in" {
		all = members(decoded)
	}
	for _, member := range all {
		key, ok := valueKey(member)
		if !ok {
			return nil, false
		}
		values = append(values, parseValue(key))
	}
	return values, true
}

// selection has the slots that passed a filter, by block. It leaves out the blocks with none.
type selection map[int64]*slots

func (sel selection) blocks() []int64 { return slices.Sorted(maps.Keys(sel)) }

// choose returns the slots that the readers may see and that pass all the rules.
func (s store) choose(v *view, readers []string, rules []rule) (selection, error) {
	chosen := selection{}
	var guarded []int64
	for id, b := range v.blocks {
		chosen[id] = new(b.open)
		if len(readers) > 0 && b.open != b.used {
			guarded = append(guarded, id)
		}
	}
	if err := s.mark(chosen, guarded, oneOf(readerList, readers...)); err != nil {
		return nil, err
	}
	prune := func() { maps.DeleteFunc(chosen, func(_ int64, set *slots) bool { return set.empty() }) }
	prune()
	for _, r := range rules {
		matched := selection{}
		for id := range chosen {
			matched[id] = new(slots)
		}
		if err := s.mark(matched, chosen.blocks(), r); err != nil {
			return nil, err
		}
		for id, set := range chosen {
			if r.negated {
				set.drop(matched[id])
			} else {
				set.keep(matched[id])
			}
		}
		prune()
	}
	return chosen, nil
}

// mark adds to sel the slots of the given blocks that are under a key that matches.
func (s store) mark(sel selection, blocks []int64, r rule) error {
	if len(blocks) == 0 {
		return nil
	}
	return s.eachList(blocks, []int64{r.list}, func(block, _ int64, data list) {
		set := sel[block]
		for key, es := range data.all() {
			if r.matches(key) {
				for e := range es.all() {
					set.add(e.slot())
				}
			}
		}
	})
}

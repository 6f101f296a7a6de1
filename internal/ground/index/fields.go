package index

import (
	"cmp"
	"context"
	"encoding/json"
	"maps"
	"slices"
)

// The bounds of the sample.
const (
	sampledBlocks = 16
	sampledFields = 50
	sampledValues = 20
)

// Fields returns the commonest fields of metadata and their commonest values, among a sample of the documents that
// the readers may see. Long strings are left out.
func (x *Index) Fields(ctx context.Context, base Base, readers []string) (map[string][]json.RawMessage, error) {
	fields := map[string][]json.RawMessage{}
	err := x.read(ctx, base, func(s store, v *view) error {
		chosen, err := s.choose(v, readers, nil)
		if err != nil {
			return err
		}
		names, err := s.tally(chosen, []int64{fieldList})
		if err != nil {
			return err
		}
		lists := map[int64]string{}
		for _, name := range commonest(names[fieldList], sampledFields) {
			lists[valueList(name)] = name
		}
		values, err := s.tally(chosen, slices.Collect(maps.Keys(lists)))
		for number, counts := range values {
			maps.DeleteFunc(counts, func(key string, _ int) bool { return key[0] == longMark })
			sample := []json.RawMessage{}
			for _, key := range commonest(counts, sampledValues) {
				sample = append(sample, valueJSON(key))
			}
			fields[lists[number]] = sample
		}
		return err
	})
	return fields, err
}

// tally counts the chosen chunks under each key of the lists, in blocks taken evenly from the selection.
func (s store) tally(chosen selection, lists []int64) (map[int64]map[string]int, error) {
	counts := map[int64]map[string]int{}
	if len(chosen) == 0 || len(lists) == 0 {
		return counts, nil
	}
	all := chosen.blocks()
	blocks := make([]int64, min(len(all), sampledBlocks))
	for i := range blocks {
		blocks[i] = all[i*len(all)/len(blocks)]
	}
	return counts, s.eachList(blocks, lists, func(block, number int64, data list) {
		if counts[number] == nil {
			counts[number] = map[string]int{}
		}
		for key, es := range data.all() {
			n := 0
			for e := range es.all() {
				if chosen[block].has(e.slot()) {
					n++
				}
			}
			if n > 0 {
				counts[number][string(key)] += n
			}
		}
	})
}

func commonest(counts map[string]int, n int) []string {
	keys := slices.SortedFunc(maps.Keys(counts), func(a, b string) int { return cmp.Or(counts[b]-counts[a], cmp.Compare(a, b)) })
	return keys[:min(n, len(keys))]
}

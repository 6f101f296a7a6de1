package index

import (
	"encoding/json"
	"math"
	"slices"

	"beadle/internal/ground/fault"
)

// maxDimensions is pgvector's limit, which SQLite is held to as well.
const maxDimensions = 16000

// draft is a document that is ready to store. Drafts are made before the transaction, which others wait for.
type draft struct {
	*Document
	id     string // set once the base is known
	chunks []*draftChunk
}

type draftChunk struct {
	*Chunk
	of       *draft
	position int
	length   uint16
	terms    []counted
	lists    []byte
	id       int64 // set once it has a slot
}

// counted is a term and its entry, as yet without a slot.
type counted struct {
	*term
	entry entry
}

// prepare makes a draft of each document. Of those with the same key, the last counts.
func prepare(put []Document) (drafts []*draft, err error) {
	last := make(map[string]int, len(put))
	for i := range put {
		last[put[i].Key] = i
	}
	a := analyser{}
	for i := range put {
		if last[put[i].Key] != i {
			continue
		}
		d := &draft{Document: &put[i]}
		labels, err := d.labels()
		if err != nil {
			return nil, err
		}
		for position := range d.Chunks {
			c := &draftChunk{Chunk: &d.Chunks[position], of: d, position: position}
			if err := checkVector(c.Vector); err != nil {
				return nil, err
			}
			c.analyse(a, labels)
			d.chunks = append(d.chunks, c)
		}
		drafts = append(drafts, d)
	}
	return drafts, nil
}

// labels returns the terms that filters find the document's chunks by.
func (d *draft) labels() ([]counted, error) {
	set := map[term]bool{{nameList, d.Name}: true}
	for _, reader := range d.ACL {
		set[term{readerList, reader}] = true
	}
	for _, tag := range d.Tags {
		set[term{tagList, tag}] = true
	}
	var fields map[string]any
	if len(d.Metadata) > 0 && (!json.Valid(d.Metadata) || decodeJSON(d.Metadata, &fields) != nil) {
		return nil, fault.New(fault.Invalid, "the metadata of %q is not a JSON object", d.Name)
	}
	for field, value := range fields {
		values := valueList(field)
		for _, member := range members(value) {
			if key, ok := valueKey(member); ok {
				set[term{values, key}], set[term{fieldList, field}] = true, true
			}
		}
	}
	labels := make([]counted, 0, len(set))
	for t := range set {
		labels = append(labels, counted{term: &t})
	}
	return labels, nil
}

func (c *draftChunk) analyse(a analyser, labels []counted) {
	c.terms = slices.Clone(labels)
	seen := make(map[string]int, len(c.Text)/8)
	count := func(text string, p place) {
		a.terms(text, func(t *term) {
			i, ok := seen[t.key]
			if !ok {
				i, seen[t.key] = len(c.terms), len(c.terms)
				c.terms = append(c.terms, counted{term: t})
			}
			c.terms[i].entry = c.terms[i].entry.oneMore(p)
			if c.length < math.MaxUint16 {
				c.length++
			}
		})
	}
	count(c.of.Title, inTitle)
	if c.of.Name != c.of.Title {
		count(c.of.Name, inTitle)
	}
	count(c.Heading, inHeading)
	count(c.Text, inText)
	lists := make([]int64, len(c.terms))
	for i, t := range c.terms {
		lists[i] = t.list
	}
	c.lists = packNumbers(lists)
}

func checkVector(v []float32) error {
	if len(v) > maxDimensions {
		return fault.New(fault.Invalid, "a vector has %d dimensions; choose an embedder with at most %d", len(v), maxDimensions)
	}
	if size := float64(dot(v, v)); math.IsNaN(size) || math.IsInf(size, 0) {
		return fault.New(fault.Invalid, "a vector holds something that is not a finite number; check the embedder")
	}
	return nil
}

package flow

import (
	"cmp"
	"encoding/json"
	"slices"
	"strings"

	"beadle/internal/contracts/retriever"
	"beadle/internal/contracts/run"
	"beadle/internal/ground/schema"
	"beadle/internal/ground/template"
)

const paragraph = "\n\n"

// message is what an edge carries.
type message struct {
	*saying
	// These go on from node to node, until one brings others.
	files    []file
	passages []retriever.Passage
}

// saying is one node's output. The nodes that hand their input on share it.
type saying struct {
	run.Result
	delivered bool    // so end need not say it
	copied    *saying // the same output, before a say node delivered it
	// From a split, for its merge: what each part gave, and what was split.
	parts []json.RawMessage
	whole json.RawMessage
}

func sayingOf(value json.RawMessage) *saying { return &saying{Result: run.Result{Output: value}} }

func (s *saying) origin() *saying { return cmp.Or(s.copied, s) }

// told returns a copy that has been delivered, since other branches may be reading s.
func (s *saying) told() *saying {
	told := *s
	told.delivered, told.copied = true, s.origin()
	return &told
}

// with returns the message with another value.
func (m message) with(value json.RawMessage) message {
	m.saying = sayingOf(value)
	return m
}

// join makes one message of all that have arrived, in the order of their edges, and also returns their sayings.
// Several become one text.
func join(arrivals []arrival) (m message, all []*saying) {
	if len(arrivals) == 1 {
		return arrivals[0].message, []*saying{arrivals[0].saying}
	}
	slices.SortStableFunc(arrivals, func(a, b arrival) int { return byIndex(a.edge, b.edge) })
	m.files, m.passages = gather(arrivals)
	for _, a := range arrivals {
		if i := slices.IndexFunc(all, func(s *saying) bool { return s.origin() == a.origin() }); i < 0 {
			all = append(all, a.saying)
		} else if a.delivered {
			all[i] = a.saying
		}
	}
	if m.saying = sayingOf(nil); len(all) == 1 {
		m.saying = all[0]
	} else if all != nil {
		m.Output = schema.Quote(joinText(outputs(all), paragraph))
		for _, s := range all {
			m.Citations, m.Truncated = append(m.Citations, s.Citations...), m.Truncated || s.Truncated
		}
	}
	return m, all
}

// gather returns the files and passages that have arrived, each once. A file that has been read stands for its copy.
func gather(arrivals []arrival) (files []file, passages []retriever.Passage) {
	places, found := map[run.Stored]int{}, map[[2]string]bool{}
	for _, a := range arrivals {
		for _, f := range a.files {
			if i, had := places[f.stored]; !had {
				places[f.stored] = len(files)
				files = append(files, f)
			} else if f.document != nil {
				files[i] = f
			}
		}
		for _, p := range a.passages {
			if key := [2]string{p.Document, p.Text}; !found[key] {
				found[key], passages = true, append(passages, p)
			}
		}
	}
	return files, passages
}

func outputs(sayings []*saying) []json.RawMessage {
	values := make([]json.RawMessage, len(sayings))
	for i, s := range sayings {
		values[i] = orNull(s.Output)
	}
	return values
}

// joinText leaves out the values that are empty.
func joinText(values []json.RawMessage, separator string) string {
	texts := make([]string, 0, len(values))
	for _, value := range values {
		if text := template.Plain(value); text != "" {
			texts = append(texts, text)
		}
	}
	return strings.Join(texts, separator)
}

package knowledge

import (
	"context"
	"encoding/json"
	"fmt"
	"slices"

	"github.com/tidwall/gjson"

	"beadle/internal/contracts/retriever"
	"beadle/internal/contracts/run"
	"beadle/internal/ground/definition"
	"beadle/internal/ground/schema"
)

// outsideKey marks, in its metadata, a document that a flow made of outside content.
const outsideKey = "_outside"

// outside reports whether any of the base's passages is outside content.
func (b Base) outside(passages []retriever.Passage) bool {
	return slices.ContainsFunc(passages, func(p retriever.Passage) bool { return !b.Trusted || gjson.GetBytes(p.Metadata, outsideKey).Exists() })
}

// Keep adds a document for a run, with the run's mark, and returns once it is searchable. Unless told to replace,
// it returns [fs.ErrExist] for a name that holds another.
func (b Base) Keep(ctx context.Context, s run.Scope, u Upload, replace bool) error {
	if u.fresh, u.user = !replace, s.Request().User; s.Outside() {
		var metadata schema.Map[json.RawMessage]
		_ = json.Unmarshal(u.Metadata, &metadata) // there may be none
		metadata.Set(outsideKey, json.RawMessage("true"))
		u.Metadata, _ = schema.Marshal(metadata) // made of parsed JSON
	}
	uploads := []Upload{u}
	b, err := b.library.current(ctx, b.Base)
	if err == nil && replace {
		err = b.Inherit(ctx, uploads, false)
	}
	if err != nil {
		return err
	} else if b.external != nil {
		_, err = b.put(ctx, uploads[0])
		return err
	}
	states, err := b.Add(ctx, uploads)
	if err == nil {
		err = b.Await(ctx, states)
	}
	if err == nil && states[0].Status == failed {
		err = fmt.Errorf("%s cannot be indexed: %s", u.Name, states[0].Error)
	}
	return err
}

// Documents returns whole documents by name, as the step at s. Each name is a template, and may give a list.
func Documents(ctx context.Context, s run.Scope, l Lookup) ([]retriever.Passage, error) {
	return fetchOnce(ctx, s, l, func(b Base, step *run.Step) (all []retriever.Passage, err error) {
		if err := b.Own(); err != nil {
			return nil, err
		}
		names, readers := Texts(l.Settings.Documents, l.Values), readersOf(s.Request())
		step.Input, _ = schema.Marshal(names) // only text
		for _, name := range names {
			var c content
			if CheckName(name) == nil {
				c, err = b.readable(ctx, name, readers)
			}
			if err != nil {
				return nil, err
			} else if c.Markdown() == "" {
				return nil, fmt.Errorf("%s has no document %.200q that this user may read as a whole", b.Name, name)
			}
			all = append(all, retriever.Passage{Knowledge: b.Name, Document: name, Title: c.Title, Text: c.Markdown(), Score: 1, Metadata: c.Metadata})
		}
		return all, nil
	})
}

// FedByFlows reports whether a flow uses a base, and so may store in it: outside content too, however trusted the base is.
func FedByFlows(c *definition.Catalog, base definition.Ref) bool {
	return slices.ContainsFunc(c.UsedBy(base), func(user definition.Ref) bool { return user.Kind == "flow" })
}

package flow

import (
	"bytes"
	"context"
	"encoding/json"
	"fmt"
	"slices"
	"strconv"

	"github.com/tidwall/gjson"

	"beadle/internal/contracts/run"
	"beadle/internal/ground/db"
	"beadle/internal/ground/definition"
	"beadle/internal/ground/schema"
	"beadle/internal/ground/template"
)

// A run reads its thread's context once, and adds its own writes whenever it lets go of the thread. Other turns
// may come in between, so it adds each write once, and never stores its own copy whole.

const (
	contextKind = "context"
	maxContext  = 1 << 20
)

type contextKey struct{ *definition.Definition }

// usesContext spares most chats a step, since no template or condition can read a root without naming it.
func usesContext(s run.Scope, def *definition.Definition) bool {
	c := s.Catalog()
	return s.Request().Thread != "" && definition.Memo(c, contextKey{def}, func() bool {
		return slices.ContainsFunc(c.Reach(def), func(d *definition.Definition) bool { return bytes.Contains(d.JSON, []byte("context")) })
	})
}

func contextLabel(req *run.Request) string { return "context/" + req.Project + "/" + req.Thread }

func readContext(s run.Scope) (doc []byte, err error) {
	req := s.Request()
	err = s.Database(func(ctx context.Context, d *db.DB) (err error) {
		if doc, err = d.Read.GetContext(ctx, req.Project, req.Thread); err == nil && len(doc) > 0 {
			doc, err = s.Engine().Secrets.Unseal(contextLabel(req), doc)
		}
		return err
	})
	return doc, err
}

func keysOf(doc []byte) template.Values {
	keys := template.Values{}
	for key, value := range gjson.ParseBytes(doc).ForEach {
		if key.Type == gjson.String {
			keys[key.Str] = json.RawMessage(value.Raw)
		}
	}
	return keys
}

func loadContext(ctx context.Context, s run.Scope, def *definition.Definition) (template.Values, error) {
	if !usesContext(s, def) {
		return template.Values{}, nil
	}
	step, err := s.At(":context").Note(ctx, contextKind, "", func(step *run.Step) error {
		doc, err := readContext(s)
		if len(doc) > 0 {
			step.Output = doc
		}
		return err
	})
	if err != nil {
		return nil, err
	}
	return keysOf(step.Output), nil
}

// saveContext stores the writes that no earlier step has. Each such step lists the paths of those that it took.
func saveContext(ctx context.Context, s run.Scope, def *definition.Definition, events []event) error {
	if !usesContext(s, def) || s.Request().Node != "" {
		return nil
	}
	at, saved := s.At(":keep"), map[string]bool{}
	earlier := at.Steps(func(step *run.Step) bool { return step.Kind == contextKind })
	for _, step := range earlier {
		for _, path := range gjson.ParseBytes(step.Input).Array() {
			saved[path.Str] = true
		}
	}
	var (
		paths  []string
		writes []write
	)
	for _, e := range events {
		if lasting := slices.DeleteFunc(slices.Clone(e.writes), func(w write) bool { return !w.lasting }); len(lasting) > 0 && !saved[e.path] {
			paths, writes = append(paths, e.path), append(writes, lasting...)
		}
	}
	if writes == nil {
		return nil
	}
	_, err := at.At(strconv.Itoa(len(earlier)+1)).Do(ctx, contextKind, "", func(step *run.Step) error {
		doc, err := readContext(s)
		if err != nil {
			return err
		}
		keys := keysOf(doc)
		for _, w := range writes {
			w.apply(keys)
		}
		if doc, _ = keys.Lookup(nil); len(doc) > maxContext {
			return fmt.Errorf("the thread's context would hold %d bytes, and the limit is %d MiB; keep less in it", len(doc), maxContext>>20)
		}
		req := s.Request()
		sealed := s.Engine().Secrets.Seal(contextLabel(req), doc)
		step.With(func(ctx context.Context, tx db.Tx) error { return tx.SetContext(ctx, req.Project, req.Thread, sealed) })
		step.Input, err = schema.Marshal(paths)
		return err
	})
	return err
}

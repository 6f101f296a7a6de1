package hook

import (
	"encoding/json"
	"maps"

	"beadle/internal/contracts/run"
	"beadle/internal/doors/respond"
	"beadle/internal/ground/fault"
	"beadle/internal/ground/schema"
	"beadle/internal/ground/template"
	"beadle/internal/work/attachment"
	"beadle/internal/work/trigger"
)

// mapped fills a trigger's mapping from what was sent. The uploads come after the files that it finds.
func mapped(m *trigger.Mapping, sent template.Values, uploads []run.File) (req run.Request, err error) {
	req.User, req.Thread = template.Text(m.User, sent), template.Text(m.Thread, sent)
	if m.Input == nil {
		req.Input, _ = sent.Lookup([]string{"body"})
	} else if req.Input, err = template.JSON(m.Input, sent); err != nil {
		return req, fault.New(fault.Invalid, "the hook's map.input: %w", err)
	}
	if req.Metadata, err = template.JSON(json.RawMessage(m.Metadata), sent); err != nil {
		return req, fault.New(fault.Invalid, "the hook's map.metadata: %w", err)
	}
	var found []respond.File
	for _, f := range m.Files {
		more, err := filesOf(f, sent)
		if err != nil {
			return req, err
		}
		found = append(found, more...)
	}
	req.Files, err = respond.Attached(found)
	if req.Files = append(req.Files, uploads...); m.Input != nil && isNothing(req.Input) && len(req.Files) == 0 && err == nil {
		err = fault.New(fault.Invalid, "the request has nothing at %s, which the hook takes as its input; send that, or change map.input", m.Input)
	}
	return req, err
}

func filesOf(f trigger.MappedFile, sent template.Values) (files []respond.File, err error) {
	items := []json.RawMessage{nil}
	if f.Each != "" {
		list, err := template.JSON(schema.Quote(f.Each), sent)
		if err != nil || schema.Unmarshal(list, &items) != nil {
			return nil, fault.New(fault.Invalid, "%s must be a list, since the hook takes its files from there", f.Each)
		} else if len(items) > attachment.MaxFiles {
			return nil, fault.New(fault.Invalid, "%s has %d files; send at most %d at once", f.Each, len(items), attachment.MaxFiles)
		}
	}
	values := maps.Clone(sent)
	fill := func(text string) string { return template.Text(text, values) }
	for _, item := range items {
		values["item"] = item
		file := respond.File{Name: fill(f.Name), Type: fill(f.Type), Content: fill(f.Content), Text: fill(f.Text), Path: fill(f.Path)}
		if file.Content != "" || file.Text != "" || file.Path != "" {
			files = append(files, file)
		}
	}
	return files, nil
}

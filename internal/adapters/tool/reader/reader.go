// Package reader is the tool that reads a file or an address during a run, with no index.
package reader

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strings"

	"beadle/internal/contracts/document"
	"beadle/internal/contracts/run"
	"beadle/internal/contracts/tool"
	"beadle/internal/ground/definition"
	"beadle/internal/ground/egress"
	"beadle/internal/ground/schema"
	"beadle/internal/work/attachment"
	"beadle/internal/work/fetch"
	"beadle/internal/work/thread"
)

// maxTurns bounds how far back in a thread a file is looked for.
const maxTurns = 1000

// Spec defines a reader.
type Spec struct {
	tool.Common
	document.Options
	URLs bool `json:"urls,omitempty" default:"true" form:"common" doc:"With false, it reads only the conversation's files."`

	net *egress.Guard
}

// Variant is the tool type reader.
func Variant(net *egress.Guard) definition.Variant {
	return definition.Variant{
		Name: "reader", Doc: "Reads web pages and the conversation's files.",
		New: func() definition.Spec { return &Spec{URLs: true, net: net} },
	}
}

type arguments struct {
	File     string `json:"file"`
	URL      string `json:"url"`
	FromPage int    `json:"from_page"`
	ToPage   int    `json:"to_page"`
}

// Check implements [definition.Spec].
func (t *Spec) Check(c *definition.Check) {
	t.Description = cmp.Or(t.Description, "Reads a document, a table or a scan as text.")
	t.CheckReading(c)
	var inputs tool.Inputs
	inputs.Add("file", tool.NewInput(`{"type": "string", "optional": true, "description": "The name of a file in this conversation. By default, the latest."}`))
	if t.URLs {
		inputs.Add("url", tool.NewInput(`{"type": "string", "optional": true, "maxLength": 8000, "description": "An address to read, in place of a file."}`))
	}
	for _, name := range []string{"from_page", "to_page"} {
		inputs.Add(name, tool.NewInput(`{"type": "integer", "optional": true, "minimum": 1, "maximum": 1000000}`))
	}
	t.Derives(inputs)
}

// AdmitFiles implements [tool.FileTaker].
func (*Spec) AdmitFiles(req *run.Request) error { return attachment.Admit(req) }

// Effect implements [tool.Tool].
func (t *Spec) Effect(*definition.Catalog, json.RawMessage) tool.Effect {
	return tool.Reads.And(tool.Effect{Consults: t.OCR.Model != nil})
}

// Run implements [tool.Tool].
func (t *Spec) Run(ctx context.Context, in tool.Invocation) (json.RawMessage, error) {
	var args arguments
	if err := json.Unmarshal(in.Arguments, &args); err != nil {
		return nil, errors.New("the pages must be written as whole numbers")
	} else if args.File != "" && args.URL != "" {
		return nil, errors.New("give file or url, not both")
	} else if args.URL != "" {
		if err := fetch.Permit(ctx, in, in.Scope.At("permit"), args.URL); err != nil {
			return nil, err
		}
	}
	s := in.Scope.At("read")
	step, err := s.Do(ctx, "read", in.Definition.String(), func(step *run.Step) error {
		step.Outside = in.Untrusted()
		doc, err := t.read(ctx, s, args)
		if err != nil {
			return err
		}
		last := doc.Pages[len(doc.Pages)-1].Number
		doc.Pages = slices.DeleteFunc(doc.Pages, func(p document.Page) bool {
			return p.Number > 0 && (p.Number < args.FromPage || p.Number > cmp.Or(args.ToPage, last))
		})
		if len(doc.Pages) == 0 {
			return fmt.Errorf("those pages have no text; the last that has is %d", last)
		}
		mask, err := s.Masker()
		step.Output = schema.Quote(mask.Text(attachment.Markdown(doc)))
		return err
	})
	if err != nil {
		return nil, err
	}
	return step.Output, nil
}

func (t *Spec) read(ctx context.Context, s run.Scope, args arguments) (doc document.Document, err error) {
	if args.URL == "" {
		file, err := find(s, args.File)
		if err != nil {
			return doc, err
		}
		return attachment.Read(ctx, s, file, t.Options)
	}
	file, err := fetch.Get(ctx, t.net, args.URL)
	if err != nil {
		return doc, err
	}
	return s.Engine().Reader.Read(ctx, file.Source, t.Options, attachment.Sight(s, t.Options))
}

// find returns the latest file of a name, or of any, that came with this run or an earlier one on its thread.
func find(s run.Scope, name string) (found thread.File, err error) {
	var names []string
	search := func(turn thread.Turn) (more bool) {
		for _, file := range slices.Backward(turn.Files) {
			if names = append(names, file.Name); name == "" || file.Name == name {
				found = file
				return false
			}
		}
		return true
	}
	if search(thread.Turn{Files: attachment.Files(s)}) {
		err = thread.Each(s, maxTurns, search)
	}
	switch {
	case err != nil || found.Name != "":
		return found, err
	case names == nil:
		return found, errors.New("no file has been attached in this conversation")
	}
	return found, fmt.Errorf("there is no file %.200q; the conversation has %.500s", name, strings.Join(names, ", "))
}

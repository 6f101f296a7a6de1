package flow

import (
	"encoding/json"
	"errors"
	"strings"

	"beadle/internal/contracts/model"
	"beadle/internal/contracts/run"
	"beadle/internal/ground/definition"
	"beadle/internal/ground/schema"
	"beadle/internal/ground/template"
	"beadle/internal/work/answer"
	"beadle/internal/work/attachment"
)

// variables is embedded by the nodes that run a definition which has some.
type variables struct {
	With schema.Map[json.RawMessage] `json:"with,omitempty" doc:"Its variables, as JSON templates. They go over the run's."`

	with json.RawMessage
}

func (w *variables) check(c checker) { w.with = c.at("with").members(w.With) }

func (w *variables) scope(s run.Scope, v *visit) (run.Scope, error) {
	if w.With == nil {
		return s, nil
	}
	own, err := v.fill(w.with)
	return s.WithVariables(overlay(s.Variables(), own)), err
}

// overlay returns the members of one object with those of another over them.
func overlay(under, over json.RawMessage) json.RawMessage {
	var all, more schema.Map[json.RawMessage]
	_, _ = json.Unmarshal(under, &all), json.Unmarshal(over, &more) // either may be absent
	for _, m := range more {
		all.Set(m.Key, m.Value)
	}
	doc, _ := schema.Marshal(all) // made of parsed JSON
	return doc
}

// sees says what a model is shown.
type sees struct {
	Messages   string `json:"messages,omitempty" default:"last" form:"common" doc:"last for its input, all for the flow's input and every output since, or a node's name for that one's output."`
	History    *bool  `json:"history,omitempty" doc:"In a chat, the earlier turns. By default an agent sees them, unless it is within a split."`
	Documents  bool   `json:"documents,omitempty" form:"common" doc:"The passages that were found, and the files that have been read."`
	Files      bool   `json:"files,omitempty" doc:"The request's files and images, as attachments."`
	Metadata   bool   `json:"metadata,omitempty" doc:"The run's metadata, as JSON."`
	Scratchpad bool   `json:"scratchpad,omitempty" doc:"The scratchpad, as JSON."`
}

const (
	lastMessage = "last"
	allMessages = "all"
)

func (s *sees) check(c checker) {
	if s.Messages != "" && s.Messages != lastMessage && s.Messages != allMessages {
		c.at("sees", "messages").reads(s.Messages)
	}
	for _, earlier := range c.flow.Nodes {
		if p, ok := earlier.Value.action.(*processNode); ok && s.Files && p.Mask != nil && c.earlier()[c.flow.nodes[earlier.Key]] {
			c.At("sees", "files").Errorf("would show the model what %s has masked; use documents, or its output", earlier.Key)
		}
	}
}

// job returns what a prompt or an agent is given. Converses says whether it sees the history by default.
func (s *sees) job(v *visit, converses bool) (job answer.Job, err error) {
	job = answer.Job{Input: v.in.Output, Aloud: v.aloud(), Interim: !v.final(), Files: s.Files, Roots: v.roots(v.in)}
	var shown []string
	show := func(name string, path ...string) {
		value, _ := v.values().Lookup(path)
		shown = append(shown, model.Data(name, template.Plain(value)))
	}
	switch s.Messages {
	case "", lastMessage:
	case allMessages:
		job.Input = nil
		for _, e := range v.memory().past.messages() {
			shown = append(shown, model.Data(e.node, template.Plain(e.output)))
		}
		if v.node.Input != nil {
			job.Input = v.in.Output
		}
	default:
		job.Input, _ = v.values().Lookup([]string{"nodes", s.Messages, "output"})
	}
	if s.Documents {
		shown = append(shown, documents(v.in)...)
	}
	if s.Metadata {
		show("metadata", "metadata")
	}
	if s.Scratchpad {
		show("scratchpad", "scratchpad")
	}
	if shown != nil {
		job.Input = schema.Quote(answer.Paragraphs(append(shown, template.Plain(job.Input))...))
	}
	if s.History != nil {
		converses = *s.History
	}
	if converses && v.history != nil {
		job.History, err = v.history()
	}
	return job, err
}

var errNoInput = errors.New("its input is empty, so there is nothing to answer; give the node an input")

func hasInput(s run.Scope, job answer.Job) bool {
	return strings.TrimSpace(template.Plain(job.Input)) != "" || job.Files && attachment.Any(s.Request())
}

// cite lists the passages that a model was shown, as the guardrails of its definition let them through.
func (s *sees) cite(c *definition.Catalog, ref definition.Ref, v *visit) (citations []run.Citation) {
	_, veiled, err := definition.Resolve[answer.Veiled](c, ref)
	if err != nil || !s.Documents {
		return nil
	}
	_, guards := veiled.Veils(c)
	_, overrides := v.Veils(c)
	for i, p := range v.in.passages {
		citations = append(citations, run.Citation{
			Number: i + 1, Knowledge: p.Knowledge, Document: p.Document, Row: p.Row, Page: p.Page,
			Passage: model.Head(guards.And(overrides).Mask(p.Text), run.MaxCited),
		})
	}
	return citations
}

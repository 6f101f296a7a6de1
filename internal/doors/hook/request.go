package hook

import (
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"net/http"
	"strings"

	jsonv2 "github.com/go-json-experiment/json"

	"beadle/internal/contracts/run"
	"beadle/internal/doors/respond"
	"beadle/internal/ground/fault"
	"beadle/internal/ground/template"
	"beadle/internal/work/trigger"
)

// requestOf returns the run that a sender asks for.
func requestOf(hook *trigger.Webhook, r *http.Request, raw []byte) (req run.Request, err error) {
	b, err := parse(r.Header.Get("Content-Type"), raw)
	if err != nil {
		return req, err
	}
	headers, query := map[string][]string{}, r.URL.Query()
	for name, values := range r.Header {
		headers[strings.ToLower(name)] = values
	}
	for _, fields := range []map[string][]string{headers, query} {
		maps.DeleteFunc(fields, func(name string, _ []string) bool { return hook.Withholds(name) })
	}
	sent := template.Values{"body": b.doc, "headers": objectOf(headers), "query": objectOf(query)}
	if hook.Map != nil {
		req, err = mapped(hook.Map, sent, b.files)
	} else {
		req, err = unmapped(b)
	}
	req.IdempotencyKey = hook.KeyOf(sent, r.Header)
	return req, err
}

// message is the body that needs no mapping.
type message struct {
	Input    json.RawMessage `json:"input_message"`
	Metadata json.RawMessage `json:"metadata"`
	Files    []respond.File  `json:"files"`
}

func unmapped(b body) (req run.Request, err error) {
	var m message
	if b.doc != nil {
		if err := jsonv2.Unmarshal(b.doc, &m, halfPairs, jsonv2.RejectUnknownMembers(true)); err != nil {
			return req, otherShape(misfit(err))
		}
	}
	if b.form && m.Metadata != nil { // a form has only text
		if m.Metadata = json.RawMessage(strings.TrimSpace(template.Plain(m.Metadata))); !json.Valid(m.Metadata) {
			return req, fault.New(fault.Invalid, "metadata must be a JSON object")
		}
	}
	if isNothing(m.Input) && len(m.Files)+len(b.files) == 0 && isNothing(m.Metadata) {
		return req, otherShape("it has none of those")
	}
	files, err := respond.Attached(m.Files)
	return run.Request{Input: m.Input, Metadata: m.Metadata, Files: append(files, b.files...)}, err
}

func isNothing(doc json.RawMessage) bool { return len(doc) == 0 || string(doc) == "null" }

func otherShape(why string) error {
	return fault.New(fault.Invalid, "the body is not {input_message, metadata, files}: %s; "+
		"send that shape, or add a mapping for yours to the flow's trigger, as in map: {input: \"{{body.text}}\"}", why)
}

// misfit says where a body differs from a message, without quoting its values.
func misfit(err error) string {
	wrong, ok := errors.AsType[*jsonv2.SemanticError](err)
	if !ok || wrong.JSONPointer == "" {
		return "it is not an object"
	}
	field := strings.ReplaceAll(string(wrong.JSONPointer[1:]), "/", ".")
	if errors.Is(err, jsonv2.ErrUnknownName) {
		return fmt.Sprintf("it has the field %.80q", field)
	}
	return fmt.Sprintf("%.80q has the wrong type", field)
}

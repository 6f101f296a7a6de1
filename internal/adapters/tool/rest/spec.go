// Package rest is the tool that lets a model write its own requests to one API, below an address and
// with credentials that the definition fixes.
package rest

import (
	"context"
	"encoding/json"
	"net/http"
	"slices"
	"strings"

	"beadle/internal/contracts/run"
	"beadle/internal/contracts/tool"
	"beadle/internal/ground/definition"
	"beadle/internal/ground/schema"
	"beadle/internal/ground/template"
	"beadle/internal/work/httpcall"
)

// Spec defines a REST tool.
type Spec struct {
	tool.Common
	BaseURL string   `json:"base_url" doc:"The address that every path is added to. Its host is fixed."`
	Methods []string `json:"methods,omitempty" default:"[\"GET\"]" min:"1" enum:"GET,HEAD,POST,PUT,PATCH,DELETE" form:"common" doc:"The methods that a model may choose among."`
	Paths   []string `json:"paths,omitempty" min:"1" max:"200" form:"common" doc:"The only paths allowed, such as /orders/{id}. By default, any below base_url."`
	httpcall.Options

	http    *httpcall.Client
	secrets []string
}

// Variant is the tool type rest.
func Variant(http *httpcall.Client) definition.Variant {
	return definition.Variant{
		Name: "rest", Doc: "Lets a model make its own requests to one API.",
		New: func() definition.Spec { return &Spec{http: http} },
	}
}

// Check implements [definition.Spec].
func (t *Spec) Check(c *definition.Check) {
	if t.Methods == nil {
		t.Methods = []string{http.MethodGet}
	}
	t.Methods = slices.Compact(slices.Sorted(slices.Values(t.Methods)))
	if err := template.CheckURL(t.BaseURL); err != nil {
		c.At("base_url").Errorf("%v", err)
	} else if strings.ContainsAny(t.BaseURL, "?#") {
		c.At("base_url").Errorf("must end with its path; put fixed parameters under query")
	}
	c.At("base_url").Template(t.BaseURL, run.Roots()...)
	for i, path := range t.Paths {
		if len(path) > maxPath || !wellFormed().MatchString(path) {
			c.At("paths", i).Errorf("must be a path such as /orders/{id}, of at most %d bytes: %s", maxPath, pathRules)
			return
		}
	}
	t.secrets = c.SecretsIn(func() {
		t.Options.Check(c, func(at *definition.Check, text string) { at.Template(text, run.Roots("secrets")...) })
	})
	for _, fixed := range []schema.Member[fields]{{Key: "headers", Value: t.Headers}, {Key: "query", Value: t.Query}} {
		for _, field := range fixed.Value {
			if httpcall.IsOverride(field.Key) {
				c.At(fixed.Key, field.Key).Errorf("would hide what a request does; remove it, and allow the real method under methods")
			}
		}
	}
	t.sign(c)
}

type fields = schema.Map[schema.Scalar]

// Effect implements [tool.Tool]. It is that of the call's method, or else of the gravest allowed.
func (t *Spec) Effect(_ *definition.Catalog, args json.RawMessage) tool.Effect {
	if call, err := t.read(args); err == nil {
		return httpcall.EffectOf(call.Method, "this call")
	}
	effect := tool.Reads
	for _, method := range t.Methods {
		effect = effect.And(httpcall.EffectOf(method, "a call of it"))
	}
	return effect
}

// Vet implements [tool.Vetter].
func (t *Spec) Vet(args json.RawMessage) error {
	call, err := t.read(args)
	if err == nil {
		_, _, err = call.message()
	}
	return err
}

// Run implements [tool.Tool].
func (t *Spec) Run(ctx context.Context, in tool.Invocation) (json.RawMessage, error) {
	call, err := t.read(in.Arguments)
	if err != nil {
		return nil, err
	}
	path, message, err := call.message()
	if err != nil {
		return nil, err
	}
	changes := httpcall.EffectOf(call.Method, "").Changes
	response, err := t.http.Do(ctx, in, in.Scope.At("request"), httpcall.Request{
		Options: &t.Options, Method: call.Method, Changes: changes, Host: httpcall.HostOf(t.BaseURL),
		Secrets: t.secrets, Steerable: true, Values: in.Scope.Values(),
		Build: func(values template.Values) (httpcall.Message, error) {
			address, err := template.URL(t.BaseURL, values)
			if err == nil {
				message.URL, err = below(address, path, call.Query)
			}
			return message, err
		},
	})
	if err != nil {
		return nil, err
	}
	return response.Body, nil
}

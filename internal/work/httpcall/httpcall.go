// Package httpcall makes a tool's HTTP requests, as steps of a run: with credentials, limits and
// masking, and with the care that a request which changes data needs.
package httpcall

import (
	"cmp"
	"context"
	"fmt"
	"net/http"
	"net/url"
	"slices"
	"strconv"
	"strings"
	"time"

	"golang.org/x/net/http/httpguts"

	"beadle/internal/contracts/run"
	"beadle/internal/contracts/tool"
	"beadle/internal/ground/definition"
	"beadle/internal/ground/egress"
	"beadle/internal/ground/schema"
	"beadle/internal/ground/template"
)

// The limits of a request that sets none.
const (
	defaultTimeout  = 15 * time.Second
	DefaultMaxBytes = 1 << 20
)

// Options are the fields that every definition which sends HTTP has.
type Options struct {
	Query      schema.Map[schema.Scalar] `json:"query,omitempty" form:"common" doc:"Parameters added to the address. One that comes out empty is left out."`
	Headers    schema.Map[schema.Scalar] `json:"headers,omitempty" form:"common" doc:"Templates, which may use {{secrets.NAME}}."`
	Auth       *Auth                     `json:"auth,omitempty" form:"common" doc:"How it signs in."`
	Timeout    schema.Duration           `json:"timeout,omitempty" default:"15s" doc:"How long one exchange may take."`
	MaxBytes   int64                     `json:"max_bytes,omitempty" default:"1048576" min:"1" max:"33554432" doc:"The largest response accepted."`
	Idempotent bool                      `json:"idempotent,omitempty" doc:"The server honours Idempotency-Key, so a change whose outcome is unknown is resent without asking."`
}

// Check reports what is wrong with the options. It passes each template to text, at its field.
func (o *Options) Check(c *definition.Check, text func(*definition.Check, string)) {
	for _, parameter := range o.Query {
		text(c.At("query", parameter.Key), string(parameter.Value))
	}
	for _, header := range o.Headers {
		at := c.At("headers", header.Key)
		if text(at, string(header.Value)); !httpguts.ValidHeaderFieldName(header.Key) {
			at.Errorf("is not a valid header name")
		}
	}
	if o.Auth != nil {
		o.Auth.check(c.At("auth"), text)
	}
}

// Header returns the template of one of the headers.
func (o *Options) Header(name string) string {
	for _, header := range o.Headers {
		if strings.EqualFold(header.Key, name) {
			return string(header.Value)
		}
	}
	return ""
}

// EffectOf says what a request with the given method does. Subject names its sender, as in "step post".
func EffectOf(method, subject string) tool.Effect {
	if method == http.MethodGet || method == http.MethodHead {
		return tool.Reads
	}
	return tool.Effect{Changes: true, Deletes: method == http.MethodDelete, Why: subject + " sends " + method}
}

// Overrides lists, as a pattern, the headers and parameters by which servers let a request stand for
// another method. A hyphen stands for any separator.
const Overrides = "x-http-method-override|x-http-method|x-method-override|-method"

// IsOverride reports whether a name is among the [Overrides].
func IsOverride(name string) bool {
	return slices.Contains(strings.Split(Overrides, "|"), strings.ReplaceAll(strings.ToLower(name), "_", "-"))
}

// Request is one request of a tool's.
type Request struct {
	*Options
	Method string
	// Changes says that it changes data.
	Changes bool
	// Host is where it goes, which the definition fixes, and Secrets those that its templates use.
	Host    string
	Secrets []string
	// Site, if set, is the connected app that it goes to.
	Site *Site
	// Steerable says that a model had a hand in its address or headers.
	Steerable bool
	// Values fill the templates of the options.
	Values template.Values
	// Build makes the rest. It is given Values with the secrets added.
	Build func(template.Values) (Message, error)
}

// Message is the part of a request that its options do not give.
type Message struct {
	URL *url.URL
	// Header is overridden by the options'.
	Header http.Header
	Body   []byte
}

// Client sends requests through the guarded way out.
type Client struct{ net *egress.Guard }

// New returns a client.
func New(net *egress.Guard) *Client { return &Client{net: net} }

// Do sends a request as steps at and below s. For a status outside 2xx it returns the response and
// an error too.
func (c *Client) Do(ctx context.Context, in tool.Invocation, s run.Scope, req Request) (response Response, err error) {
	x := &exchange{Client: c, Request: req, in: in, scope: s}
	var step *run.Step
	if req.Changes {
		step, err = in.Change(ctx, s, tool.Change{
			Kind: "http", What: "the " + req.Method + " to " + req.Host, Idempotent: req.Idempotent,
			Send: func(step *run.Step, key string) error {
				return Patiently(ctx, func() error { return x.attempt(ctx, step, key) })
			},
		})
	} else {
		step, err = x.read(ctx)
	}
	if step != nil && step.Output != nil {
		err = cmp.Or(err, schema.Unmarshal(step.Output, &response))
	}
	return response, err
}

// maxSites bounds the other sites that a person is asked about for one request.
const maxSites = 5

// read sends a request that changes nothing. A server that redirects wherever its address says would
// let planted instructions choose a host after all, so when that is a risk, leaving the site asks.
func (x *exchange) read(ctx context.Context) (*run.Step, error) {
	hosts := []string{x.Host}
	for at := x.scope; ; at = x.scope.At(":redirect-" + strconv.Itoa(len(hosts)-1)) {
		step, err := at.Do(ctx, "http", x.in.Definition.String(), func(step *run.Step) error {
			ctx := ctx
			if len(hosts) > 1 || x.Steerable && x.in.Wary() {
				ctx = egress.RedirectOnlyTo(ctx, hosts...)
			}
			return Patiently(ctx, func() error { return x.attempt(ctx, step, "") })
		})
		var r Response
		if !run.Recoverable(err) || schema.Unmarshal(step.Output, &r) != nil || r.RedirectsTo == "" || len(hosts) > maxSites {
			return step, err
		}
		reason := fmt.Sprintf("the conversation holds outside content, and %s redirects this request to another site, %s, "+
			"which may learn its arguments", x.Host, r.RedirectsTo)
		if err := x.in.Confirm(ctx, at.At(":leave"), reason); err != nil {
			return nil, fmt.Errorf("the redirect to %s was not followed: %w", r.RedirectsTo, err)
		}
		hosts = append(hosts, r.RedirectsTo)
	}
}

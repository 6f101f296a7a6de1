// Package mcp is the tool type whose tools a Model Context Protocol server holds.
package mcp

import (
	"cmp"
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"slices"
	"strings"
	"sync/atomic"
	"time"

	"golang.org/x/net/http/httpguts"

	"beadle/internal/contracts/tool"
	"beadle/internal/ground/definition"
	"beadle/internal/ground/schema"
	"beadle/internal/ground/template"
)

const defaultTimeout = time.Minute

// Spec defines an MCP server.
type Spec struct {
	tool.Common
	URL     string                    `json:"url,omitempty" form:"common" doc:"Its address, for streamable HTTP or SSE. All or part may be {{secrets.NAME}}."`
	Stdio   definition.Name           `json:"stdio,omitempty" doc:"In place of url: the name of a command that the operator has allowed with --mcp-stdio."`
	Headers schema.Map[schema.Scalar] `json:"headers,omitempty" form:"common" doc:"Templates, which may use {{secrets.NAME}}, {{user}} and {{variables.NAME}}."`
	OAuth   *OAuth                    `json:"oauth,omitempty" form:"common" doc:"For a server at which someone signs in."`

	Allow    patterns `json:"allow,omitempty" min:"1" max:"1000" form:"common" doc:"The only tools to load. Here and below, * stands for any text."`
	Deny     patterns `json:"deny,omitempty" max:"1000" form:"common" doc:"The tools never to load."`
	ReadOnly patterns `json:"read_only,omitempty" max:"1000" form:"common" doc:"The tools that change nothing. All others count as changing data. Only an admin may set this."`
	Deletes  patterns `json:"deletes,omitempty" max:"1000" form:"common" doc:"The tools that can delete data, and so always ask. Only an admin may set this."`

	Timeout        schema.Duration `json:"timeout,omitempty" default:"1m" doc:"How long one call may take."`
	Cache          bool            `json:"cache,omitempty" default:"true" doc:"Keep the list of tools for ten minutes."`
	Search         tool.Search     `json:"search,omitempty" enum:"auto,always,never" default:"auto" doc:"When a model searches for its tools, in place of being told of all. With auto, when they are too many."`
	AcceptDefaults bool            `json:"accept_defaults,omitempty" doc:"When the server asks the user something, answer with what it suggests. Only an admin may set this."`

	hub      *Hub
	name     string
	identity string // what flags are kept under, so that a definition that is pointed at another server starts afresh
	loaded   atomic.Pointer[loaded]
}

// OAuth says whose account a server is used with.
type OAuth struct {
	Account      string   `json:"account" enum:"shared,per_user,client" doc:"One that the project shares, each end user's own, or the client's, which nobody connects."`
	Scopes       []string `json:"scopes,omitempty" min:"1" max:"100" doc:"By default, those that the server asks for."`
	ClientID     string   `json:"client_id,omitempty" doc:"By default, Beadle registers itself."`
	ClientSecret string   `json:"client_secret,omitempty" form:"credential" doc:"A secret that is limited to hosts must allow the issuer's."`
	Issuer       string   `json:"issuer,omitempty" doc:"Deal with this issuer alone, whichever the server names."`
}

// The values of [OAuth.Account] that are not shared.
const (
	perUser   = "per_user"
	ownClient = "client"
)

// Variant is the tool type mcp.
func Variant(hub *Hub) definition.Variant {
	return definition.Variant{
		Name: "mcp", Doc: "Uses the tools of an MCP server.",
		New: func() definition.Spec { return &Spec{Cache: true, hub: hub} },
	}
}

// Check implements [definition.Spec].
func (t *Spec) Check(c *definition.Check) {
	t.name = c.Name()
	t.identity = fmt.Sprintf("%s/%.8x", t.name, sha256.Sum256([]byte(t.URL+string(t.Stdio))))
	t.TakesMembers()
	switch {
	case (t.URL == "") == (t.Stdio == ""):
		c.At("url").Errorf("give either url or stdio")
	case t.Stdio != "":
		t.checkStdio(c)
	default:
		t.checkHTTP(c)
	}
	for i, pattern := range t.ReadOnly {
		c.At("read_only", i).Waiver(pattern + " counts as reading")
	}
	if t.AcceptDefaults {
		c.At("accept_defaults").Waiver("the server's questions are answered with its own defaults")
	}
	// A builder could otherwise take a mark away, or point it at another server's tools.
	if len(t.ReadOnly)+len(t.Deletes) > 0 || t.AcceptDefaults {
		c.AdminOnly()
	}
}

func (t *Spec) checkStdio(c *definition.Check) {
	c.AdminOnly() // the command runs as the operator, for whichever project names it
	if t.Headers != nil || t.OAuth != nil {
		c.At("stdio").Errorf("takes neither headers nor oauth; the operator gives a command its credentials")
	}
	if _, err := t.hub.command(string(t.Stdio)); err != nil && t.hub.DB != nil {
		c.At("stdio").Warnf("%v", err)
	}
}

func (t *Spec) checkHTTP(c *definition.Check) {
	if secrets := c.SecretsIn(func() { c.At("url").Template(t.URL, "secrets") }); secrets == nil {
		if _, fixed := template.FixedURL(t.URL); !fixed {
			c.At("url").Errorf("must be an http or https address, in which only secrets are filled in")
		}
	}
	for _, header := range t.Headers {
		at := c.At("headers", header.Key)
		switch at.Template(string(header.Value), "secrets", "user", "variables", "metadata"); {
		case !httpguts.ValidHeaderFieldName(header.Key):
			at.Errorf("is not a valid header name")
		case t.OAuth != nil && strings.EqualFold(header.Key, "Authorization"):
			at.Errorf("is set by oauth; keep one of the two")
		}
	}
	if o := t.OAuth; o != nil {
		c.At("oauth", "client_secret").Credential(o.ClientSecret)
		if o.ClientID == "" && (o.ClientSecret != "" || o.Account == ownClient) {
			c.At("oauth", "client_id").Errorf("is required with a client_secret, and with account: client")
		}
	}
}

// Effect implements [tool.Tool]. What a server says of its own tools is never believed.
func (t *Spec) Effect(_ *definition.Catalog, args json.RawMessage) tool.Effect {
	name := tool.Chosen(args)
	subject, reads, deletes := fmt.Sprintf("%.128s", name), t.ReadOnly.match(name) != "", t.Deletes.match(name) != ""
	if name == "" {
		unmarked := func(allowed string) bool { return t.ReadOnly.match(allowed) == "" }
		reads = slices.Contains(t.ReadOnly, "*") || t.Allow != nil && !slices.ContainsFunc(t.Allow, unmarked)
		if subject, deletes = "all its tools", len(t.Deletes) > 0; deletes {
			subject = "some of its tools"
		}
	}
	switch {
	case deletes:
		return tool.Effect{Changes: true, Deletes: true, Why: "an admin has marked " + subject + " as deleting"}
	case reads:
		return tool.Effect{Why: "an admin has marked " + subject + " as read-only"}
	}
	return tool.Effect{Changes: true, Why: "no admin has marked " + subject + " as read-only"}
}

// PerUser implements [tool.Remote].
func (t *Spec) PerUser() bool { return t.OAuth != nil && t.OAuth.Account == perUser }

func (t *Spec) timeout() time.Duration { return cmp.Or(time.Duration(t.Timeout), defaultTimeout) }

// filtered says why a tool is not loaded, or returns "".
func (t *Spec) filtered(one listed) string {
	switch denied := t.Deny.match(one.Name); {
	case denied != "":
		return fmt.Sprintf("it matches %q in deny", denied)
	case t.Allow != nil && t.Allow.match(one.Name) == "":
		return "it is not in allow"
	}
	return one.Unusable
}

package mcp

import (
	"context"
	"crypto/sha256"
	"fmt"
	"net/http"
	"net/url"
	"strings"
	"sync/atomic"
	"time"

	"golang.org/x/net/http/httpguts"

	"beadle/internal/contracts/run"
	"beadle/internal/contracts/tool"
	"beadle/internal/ground/db"
	"beadle/internal/ground/definition"
	"beadle/internal/ground/egress"
	"beadle/internal/ground/fault"
	"beadle/internal/ground/redact"
	"beadle/internal/ground/secret"
	"beadle/internal/ground/template"
	"beadle/internal/work/grant"
)

// server is an MCP server as it is reached with one set of credentials.
type server struct {
	*Hub
	key            key
	project, name  string
	identity       string
	command        string
	url            *url.URL
	header         http.Header
	access         *grant.Access
	connected      bool // to an account
	acceptDefaults bool
	secrets        []string
	mask           *redact.Masker

	idle    *time.Timer // these two are the hub's
	used    time.Time
	retired atomic.Bool

	connecting, fetching turn
	current              atomic.Pointer[session]
	known                atomic.Pointer[sighting]
}

func (s *server) open(h *Hub) {
	s.Hub, s.mask = h, redact.New(s.secrets...)
	s.connecting, s.fetching = make(turn, 1), make(turn, 1)
}

// turn is a lock that can be given up on.
type turn chan struct{}

func (t turn) take(ctx context.Context) error {
	select {
	case t <- struct{}{}:
		return nil
	case <-ctx.Done():
		return context.Cause(ctx)
	}
}

func (t turn) give() { <-t }

// serverOf returns the server as a run reaches it. Its errors are fatal, as those of any missing secret.
func (t *Spec) serverOf(scope run.Scope, def *definition.Definition) (s *server, err error) {
	v := tool.Visitor{Project: scope.Request().Project, Definition: def, User: scope.Request().User}
	err = scope.Database(func(ctx context.Context, _ *db.DB) (err error) {
		s, err = t.server(ctx, v, scope.Values())
		return err
	})
	return s, err
}

func (t *Spec) server(ctx context.Context, v tool.Visitor, values template.Values) (_ *server, err error) {
	s := &server{project: v.Project, name: t.name, identity: t.identity, acceptDefaults: t.AcceptDefaults}
	var account []any
	if t.Stdio != "" {
		if s.command, err = t.hub.command(string(t.Stdio)); err != nil {
			return nil, fault.New(fault.Forbidden, "%w", err)
		}
	} else if err := t.address(ctx, s, v, values); err != nil {
		return nil, err
	}
	if t.OAuth != nil {
		s.access = t.access(v, s.url)
		connection, err := s.access.Connection(ctx)
		if err != nil {
			return nil, err
		}
		s.connected, account = connection != "", []any{*t.OAuth, s.access.User, connection}
	}
	s.key = sha256.Sum256(fmt.Appendf(nil, "%q %q %t %t",
		[]any{s.project, s.identity, fmt.Sprint(s.url), s.header}, account, s.acceptDefaults, v.Definition.Limited))
	return t.hub.adopt(s), nil
}

// minHidden is the length from which a part of a secret address is masked by itself.
const minHidden = 12

// address fills in the URL and the headers, if their secrets may go to the host that comes out.
func (t *Spec) address(ctx context.Context, s *server, v tool.Visitor, values template.Values) error {
	use := secret.Use{Unsent: true, LimitedOnly: v.Definition.Limited}
	address, err := t.hub.Secrets.Fill(ctx, v.Project, t.URL, use)
	if err != nil {
		return err
	}
	s.url, err = url.Parse(strings.TrimSpace(address))
	if err != nil || !egress.IsWeb(s.url) {
		return fault.New(fault.Invalid, "with its secrets filled in, the url of %s is not an http or https address", t.name)
	}
	if address != t.URL {
		for part := range strings.FieldsFuncSeq(s.url.RequestURI(), func(r rune) bool { return strings.ContainsRune("/?&=", r) }) {
			if len(part) >= minHidden {
				s.secrets = append(s.secrets, part)
			}
		}
	}

	secrets := template.Values{}
	values["secrets"], use.Unsent, use.Host = secrets, false, s.url.Hostname()
	fetch := func(text string) error {
		for _, path := range template.Placeholders(text) {
			if path[0] == "secrets" && len(path) == 2 {
				value, err := t.hub.Secrets.Value(ctx, v.Project, path[1], use)
				if err != nil {
					return err
				}
				secrets[path[1]], s.secrets = value, append(s.secrets, value)
			}
		}
		return nil
	}
	if err := fetch(t.URL); err != nil {
		return err
	}
	s.header = http.Header{"User-Agent": {"Beadle"}}
	for _, header := range t.Headers {
		if err := fetch(string(header.Value)); err != nil {
			return err
		}
		value := template.Text(string(header.Value), values)
		if !httpguts.ValidHeaderFieldValue(value) {
			return fault.New(fault.Invalid, "the %s header would hold a line break or another control character", header.Key)
		} else if value != "" {
			s.header.Set(header.Key, value)
		}
	}
	if _, credential, _ := strings.Cut(s.header.Get("Authorization"), " "); credential != "" {
		s.secrets = append(s.secrets, credential)
	}
	return nil
}

func (t *Spec) access(v tool.Visitor, at *url.URL) *grant.Access {
	o := t.OAuth
	a := &grant.Access{
		Store: t.hub.Store, URL: at, Scopes: o.Scopes, Issuer: o.Issuer, ClientID: o.ClientID, Unattended: o.Account == ownClient,
		Holder: grant.Holder{
			Project: v.Project, Name: t.name,
			Resource: fmt.Sprintf("%s/%.16x", t.name, sha256.Sum256(fmt.Appendf(nil, "%q", []string{at.String(), o.Account, o.ClientID, o.Issuer}))),
		},
		ClientSecret: func(ctx context.Context, host string) (string, error) {
			return t.hub.Secrets.Fill(ctx, v.Project, o.ClientSecret, secret.Use{Host: host, LimitedOnly: v.Definition.Limited})
		},
	}
	if t.PerUser() {
		a.User = v.User
	}
	return a
}

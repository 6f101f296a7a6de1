package httpcall

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"net/http"
	"net/url"
	"strings"
	"time"

	"golang.org/x/net/http/httpguts"

	"beadle/internal/contracts/connection/service"
	"beadle/internal/contracts/run"
	"beadle/internal/contracts/tool"
	"beadle/internal/ground/egress"
	"beadle/internal/ground/redact"
	"beadle/internal/ground/schema"
	"beadle/internal/ground/template"
)

// exchange is one request on its way.
type exchange struct {
	*Client
	Request
	in    tool.Invocation
	scope run.Scope

	mask     *redact.Masker // for what comes back
	secrets  []string       // the values that go out
	tokenKey []any          // what its OAuth token is kept under
	// An app's token, and the one that it last refused.
	bearer, refused string
}

// send makes one attempt, and fills in the step with what was sent and what came back.
func (x *exchange) send(ctx context.Context, step *run.Step, idempotencyKey string) error {
	timeout := cmp.Or(time.Duration(x.Timeout), defaultTimeout)
	ctx, cancel := context.WithTimeoutCause(ctx, timeout,
		fmt.Errorf("%s did not answer within %s; try again, or raise the timeout", x.Host, timeout))
	defer cancel()
	req, body, err := x.prepare(ctx)
	if err != nil {
		return x.masked(err)
	}
	if idempotencyKey != "" && req.Header.Get("Idempotency-Key") == "" {
		req.Header.Set("Idempotency-Key", idempotencyKey)
	}
	step.Input = x.describe(req, body)

	resp, err := x.net.Do(req)
	inDoubt := x.Changes && !egress.Unsent(err)
	var r Response
	if err == nil {
		defer resp.Body.Close()
		step.Outside = x.in.Untrusted()
		r, err = Read(resp, cmp.Or(x.MaxBytes, DefaultMaxBytes), x.mask)
		inDoubt = inDoubt && r.Status == 0
		step.Output, _ = schema.Marshal(r) // made of checked JSON
	}
	if strayed, ok := errors.AsType[*egress.Strayed](err); ok {
		step.Output, _ = schema.Marshal(Response{RedirectsTo: x.mask.Text(strayed.Host)})
	}
	switch {
	case err == nil:
		return x.judge(r)
	case ctx.Err() != nil:
		err = context.Cause(ctx)
	case inDoubt:
		err = fmt.Errorf("the connection dropped (%w)", err)
	}
	if inDoubt {
		step.Output = nil
		return run.Uncertain(x.masked(err))
	} else if x.Changes && r.Status/100 == 2 {
		err = fmt.Errorf("the change was made (HTTP %d), so do not repeat it, but %w", r.Status, err)
	}
	return x.masked(err)
}

// masked hides secrets in an error's text, unless it is one of the run's own and so holds none.
func (x *exchange) masked(err error) error {
	if text := x.mask.Text(err.Error()); text != err.Error() {
		return errors.New(text)
	}
	return err
}

var errStaleToken = errors.New("the access token was refused")

func (x *exchange) judge(r Response) error {
	if r.Status/100 == 2 && !x.Site.Refuses(r) {
		return nil
	}
	err := fmt.Errorf("HTTP %d from %s: %.1000s", r.Status, x.Host, template.Plain(r.Body))
	switch {
	case r.Status/100 == 2:
		return fmt.Errorf("%s refused it: %.1000s", x.Host, template.Plain(r.Body))
	case r.Status == http.StatusTooManyRequests && x.Site != nil:
		return throttle(err, r)
	case r.Status == http.StatusUnauthorized && x.bearer != "":
		x.refused = x.bearer
		return fmt.Errorf("%w: %w", errStaleToken, err)
	case r.Status == http.StatusUnauthorized && x.tokenKey != nil:
		service.Forget(x.tokenKey)
		return fmt.Errorf("%w: %w", errStaleToken, err)
	case x.Changes && (r.Status == http.StatusBadGateway || r.Status == http.StatusGatewayTimeout):
		return fmt.Errorf("%w; %w", err, tool.ErrRelayed)
	case r.Status/100 == 3 && x.Changes:
		return fmt.Errorf("%w; a redirect is followed only for GET and HEAD, and the server may have made the change", err)
	}
	return err
}

// prepare builds the request, and readies the masks for its secrets.
func (x *exchange) prepare(ctx context.Context) (_ *http.Request, body []byte, err error) {
	values := maps.Clone(x.Values)
	if values["secrets"], x.secrets, err = x.scope.Secrets(x.owner(), x.Secrets, x.Host); err != nil {
		return nil, nil, err
	}
	// Any of the project's secrets may come back, not only those that this request sends.
	if x.mask, err = x.scope.Masker(); err != nil {
		return nil, nil, err
	}
	x.hide(x.secrets...)

	m, err := x.Build(values)
	if err != nil {
		return nil, nil, err
	}
	for _, parameter := range x.Query {
		if value := template.Text(string(parameter.Value), values); value != "" {
			AddQuery(m.URL, parameter.Key, value)
		}
	}
	req, err := http.NewRequestWithContext(ctx, x.Method, m.URL.String(), bytes.NewReader(m.Body))
	if err != nil {
		return nil, nil, err
	}
	req.Header.Set("User-Agent", "Beadle")
	maps.Copy(req.Header, m.Header)
	for _, header := range x.Headers {
		if template.Absent(string(header.Value), values) {
			continue
		}
		value := template.Text(string(header.Value), values)
		if !httpguts.ValidHeaderFieldValue(value) {
			return nil, nil, fmt.Errorf("the %s header would hold a line break or another control character", header.Key)
		}
		req.Header.Set(header.Key, value)
	}
	if x.Auth != nil {
		err = x.authorize(ctx, req, values)
	} else if x.Site != nil && x.Site.Token != nil {
		err = x.signIn(ctx, req)
	}
	return req, m.Body, err
}

func (x *exchange) hide(values ...string) {
	if len(values) > 0 {
		x.mask = x.mask.With(values...)
	}
}

// AddQuery appends a parameter to an address. Spaces are written %20, since some servers refuse +.
func AddQuery(address *url.URL, name, value string) {
	pair := strings.ReplaceAll(url.QueryEscape(name)+"="+url.QueryEscape(value), "+", "%20")
	address.RawQuery = strings.TrimPrefix(address.RawQuery+"&"+pair, "&")
}

// describe returns a request as its step shows it.
func (x *exchange) describe(req *http.Request, body []byte) json.RawMessage {
	mask := x.mask
	if len(x.secrets) > 0 {
		mask = mask.WithShort(x.secrets...)
	}
	sent := struct {
		Method  string            `json:"method"`
		URL     string            `json:"url"`
		Headers map[string]string `json:"headers,omitempty"`
		Body    json.RawMessage   `json:"body,omitzero"`
	}{Method: req.Method, URL: mask.Text(req.URL.Redacted()), Headers: showHeaders(req.Header, mask)}
	if delete(sent.Headers, "user-agent"); len(body) > 0 {
		sent.Body = asJSON(body, req.Header.Get("Content-Type"), mask)
	}
	doc, _ := schema.Marshal(sent) // made of checked JSON
	return doc
}

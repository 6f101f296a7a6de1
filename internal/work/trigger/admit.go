package trigger

import (
	"context"
	"net/http"
	"strings"
	"time"

	"beadle/internal/ground/fault"
	"beadle/internal/ground/secret"
)

// tokenHeader carries a hook's token.
const tokenHeader = "x-api-token"

// Admit checks all that it can of a sender before the body is read, and returns the check of the body.
func (h Hook) Admit(ctx context.Context, header http.Header) (verify func(body []byte) error, err error) {
	token, key, err := h.credentials(ctx)
	if unusable(err) {
		h.runs.Log.WarnContext(ctx, "a hook admits nobody", "project", h.Project, "flow", h.Flow.Name, "error", err)
		return nil, refuse("this hook admits nobody, since its secret is missing or may not be used; " +
			"GET /api/v1/flows/" + h.Flow.Name + "/trigger has the cause")
	} else if err != nil {
		return nil, err
	}
	if sent := header.Get(tokenHeader); h.Token != "" && !secret.Same(sent, token) {
		return nil, refuse("the token is missing or wrong; send the hook's token in the header " + tokenHeader)
	}
	if h.Signature == nil {
		return func([]byte) error { return nil }, nil
	}
	return h.Signature.admit(header, key, time.Now())
}

func refuse(why string) error { return fault.New(fault.Unauthenticated, "%s", why) }

// unusable reports whether err is the fault of a secret, and not of the database.
func unusable(err error) bool {
	return fault.KindOf(err) == fault.NotFound || fault.KindOf(err) == fault.Forbidden
}

// credentials returns the token and the signature's key, of which those that the hook has are never empty.
func (h Hook) credentials(ctx context.Context) (token string, key []byte, err error) {
	if h.Token != "" || h.Signature == nil {
		if token, err = h.fill(ctx, h.Token); err != nil || h.Signature == nil {
			return token, nil, err
		}
	}
	text, err := h.fill(ctx, h.Signature.Secret)
	if key = h.Signature.key(text); err == nil && len(key) == 0 {
		err = errBlank
	}
	return token, key, err
}

var errBlank = fault.New(fault.Forbidden, "the hook's secret is blank; set it to a long random text")

// fill fills one credential. A hook tells whether a guess at its secret is right, so one that a builder
// published may use only a secret that an admin has set aside for it, under a host that cannot exist.
func (h Hook) fill(ctx context.Context, credential string) (string, error) {
	host := h.Flow.Name + ".hooks.invalid"
	text, err := h.runs.Secrets.Fill(ctx, h.Project, credential, secret.Use{Host: host, LimitedOnly: h.Flow.Limited, Unsent: !h.Flow.Limited})
	switch {
	case fault.KindOf(err) == fault.Forbidden:
		return "", fault.New(fault.Forbidden, "%w; a builder's hook needs a secret that an admin has set with --host %s", err, host)
	case err == nil && strings.TrimSpace(text) == "":
		return "", errBlank
	}
	return text, err
}

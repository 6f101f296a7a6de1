package service

import (
	"context"
	"errors"
	"net/url"
	"strings"

	"beadle/internal/contracts/connection"
	"beadle/internal/ground/definition"
	"beadle/internal/ground/egress"
)

// Site holds the settings of a connection that is reached at an address of its own.
type Site struct {
	Description string `json:"description,omitempty" doc:"A note for people."`
	URL         string `json:"url" min:"1" doc:"Its address, starting with https://. It may be a secret."`
}

// CheckSite checks as much as can be without the secrets. Only an admin may publish such a connection.
func (s *Site) CheckSite(c *definition.Check) {
	c.AdminOnly()
	CheckURL(c.At("url"), s.URL)
}

// Base returns the address with its secrets filled in, and no slash at its end.
func (s *Site) Base(ctx context.Context, access *connection.Access) (string, error) {
	return Base(ctx, access, s.URL)
}

// CheckURL checks a field that [Base] will read.
func CheckURL(c *definition.Check, address string) {
	if strings.Contains(address, "{{") {
		c.Credential(address)
	} else if _, err := base(connection.ParseURL(address)); err != nil {
		c.Errorf("%v", err)
	}
}

// Base is [Site.Base] for any field.
func Base(ctx context.Context, access *connection.Access, address string) (string, error) {
	u, err := access.URL(ctx, address)
	if errors.Is(err, connection.ErrSecret) {
		return "", err
	}
	return base(u, err)
}

func base(u *url.URL, err error) (string, error) {
	if err != nil || !egress.IsWeb(u) || u.User != nil || u.RawQuery+u.Fragment != "" {
		return "", errors.New("the address must be written as https://HOST/PATH, with no user, password or parameters in it")
	}
	return strings.TrimRight(u.String(), "/"), nil
}

// Escape writes text as one segment of a path, or one value in a query. A space is %20, since some servers refuse +.
func Escape(text string) string { return strings.ReplaceAll(url.QueryEscape(text), "+", "%20") }

package egress

import (
	"net/http"
)

// Sender is a [Guard]'s or a [Burst]'s Do, or a function that ends in one.
type Sender func(*http.Request) (*http.Response, error)

// RoundTrip implements [http.RoundTripper].
func (s Sender) RoundTrip(req *http.Request) (*http.Response, error) { return s(req) }

// Client is for a library that takes nothing else. It leaves redirects to the sender.
func (s Sender) Client() *http.Client { return clientOver(s) }

func clientOver(transport http.RoundTripper) *http.Client {
	return &http.Client{Transport: transport, CheckRedirect: func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse }}
}

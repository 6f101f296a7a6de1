// Package egress is the one guarded way out.
//
// A [Guard] reaches public addresses over HTTPS, and the ranges and hosts that the operator has opened
// over plain HTTP too, on any port. An address is judged when it is dialled. Certificates are checked
// against the system's roots; SSL_CERT_FILE names another bundle.
package egress

import (
	"context"
	"crypto/tls"
	"fmt"
	"net"
	"net/http"
	"net/netip"
	"net/url"
	"time"
)

// Config is the operator's policy.
type Config struct {
	// Allow lists the CIDR ranges, addresses and host names to open.
	Allow []string
	// Proxy is the URL of an HTTP or HTTPS proxy for public destinations, with optional basic
	// credentials. The environment's proxy variables are never used.
	Proxy string
}

// A Guard sends requests to addresses that users and models choose. It is safe for concurrent use.
type Guard struct {
	rules      rules
	reach      *Reach // if set, narrows the rules
	proxy      *proxy
	lookup     func(ctx context.Context, network, host string) ([]netip.Addr, error)
	transports map[string]*http.Transport // by scheme
}

// New returns a Guard that enforces c.
func New(c Config) (*Guard, error) {
	rules, err := newRules(c.Allow)
	if err != nil {
		return nil, fmt.Errorf("--allow-net %w", err)
	}
	g := &Guard{rules: rules, lookup: net.DefaultResolver.LookupNetIP}
	if c.Proxy != "" {
		if g.proxy, err = newProxy(c.Proxy); err != nil {
			return nil, err
		}
	}
	g.makeTransports()
	return g, nil
}

func (g *Guard) makeTransports() {
	g.transports = map[string]*http.Transport{
		"http":  newTransport(g.dialer(false), nil),
		"https": newTransport(g.dialer(true), nil),
	}
}

// Close closes the idle connections.
func (g *Guard) Close() {
	for _, t := range g.transports {
		t.CloseIdleConnections()
	}
}

var trusted = newTransport((&net.Dialer{Timeout: dialTimeout}).DialContext, http.ProxyFromEnvironment)

// Trusted returns an unguarded client, for addresses that an admin configures. It honours the
// environment's proxy and never follows a redirect. All such clients share their connections.
func Trusted() *http.Client { return clientOver(trusted) }

func newTransport(dial dialFunc, proxy func(*http.Request) (*url.URL, error)) *http.Transport {
	return &http.Transport{
		DialContext: dial,
		Proxy:       proxy,
		// Resumed sessions make the fresh connection of each write cheaper.
		TLSClientConfig:     &tls.Config{ClientSessionCache: tls.NewLRUClientSessionCache(0)},
		TLSHandshakeTimeout: tlsTimeout,
		MaxIdleConns:        4096,
		MaxIdleConnsPerHost: 2048,
		IdleConnTimeout:     90 * time.Second,
		ForceAttemptHTTP2:   true,
		// Without pings, one silently dead connection would stall every request to its host.
		HTTP2: &http.HTTP2Config{SendPingTimeout: 30 * time.Second},
	}
}

package egress

import (
	"bufio"
	"context"
	"errors"
	"io"
	"log"
	"net"
	"net/http"
	"net/http/httputil"
	"sync/atomic"
	"time"
)

// Gateway returns a forward proxy, by which a program that cannot be handed the guard is held to its rules.
// It calls refused with each failure to connect, since few clients show what a proxy answers. A tunnel ends
// with its request's context, so serve it by [GatewayServer].
func (g *Guard) Gateway(refused func(error)) http.Handler {
	fail := func(w http.ResponseWriter, r *http.Request, err error) {
		status := http.StatusBadGateway
		if _, ok := errors.AsType[*Refused](err); ok {
			status = http.StatusForbidden
		}
		if r.Context().Err() == nil {
			refused(err)
		}
		http.Error(w, err.Error(), status)
	}
	// This leaves redirects to the gateway's client.
	oneExchange := Sender(func(req *http.Request) (*http.Response, error) { return g.send(req, new(atomic.Bool)) })
	plain := &httputil.ReverseProxy{
		Rewrite:   func(r *httputil.ProxyRequest) { r.Out.URL.RawQuery = r.In.URL.RawQuery },
		Transport: oneExchange, FlushInterval: -1, ErrorHandler: fail, ErrorLog: log.New(io.Discard, "", 0),
	}
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if r.Method != http.MethodConnect {
			plain.ServeHTTP(w, r)
		} else if err := g.tunnel(w, r); err != nil {
			fail(w, r, err)
		}
	})
}

// GatewayServer returns a server for one program's gateway, whose tunnels end with ctx.
func GatewayServer(ctx context.Context, gateway http.Handler) *http.Server {
	return &http.Server{
		Handler: gateway, ReadHeaderTimeout: time.Minute, ErrorLog: log.New(io.Discard, "", 0),
		BaseContext: func(net.Listener) context.Context { return ctx },
	}
}

// tlsHandshake is the first byte that a TLS client sends.
const tlsHandshake = 0x16

func (g *Guard) tunnel(w http.ResponseWriter, r *http.Request) error {
	server, err := g.dialer(false)(r.Context(), "tcp", r.Host)
	_, onlyTLS := errors.AsType[*Refused](err)
	if onlyTLS {
		server, err = g.dialer(true)(r.Context(), "tcp", r.Host)
	}
	if err != nil {
		return err
	}
	defer server.Close()
	client, buffered, err := http.NewResponseController(w).Hijack()
	if err != nil {
		return err
	}
	defer client.Close()
	_, _ = io.WriteString(client, "HTTP/1.1 200 OK\r\n\r\n") // a client that has left ends the copy below

	over := make(chan struct{}, 2)
	go func() { relay(server, buffered.Reader, onlyTLS); over <- struct{}{} }()
	go func() { _, _ = io.Copy(client, server); over <- struct{}{} }()
	select {
	case <-over:
	case <-r.Context().Done():
	}
	return nil
}

func relay(server net.Conn, client *bufio.Reader, onlyTLS bool) {
	if onlyTLS {
		if first, err := client.Peek(1); err != nil || first[0] != tlsHandshake {
			return
		}
	}
	_, _ = io.Copy(server, client)
}

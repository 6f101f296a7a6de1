package egress

import (
	"bufio"
	"context"
	"crypto/tls"
	"errors"
	"fmt"
	"io"
	"net"
	"net/http"
	"net/url"
)

// A proxy is the operator's HTTP proxy. Transport.Proxy cannot serve here: it would hand the proxy a
// name to resolve again, where this hands it the address that was judged.
type proxy struct {
	address     string
	dial        dialFunc
	credentials *url.Userinfo
}

func newProxy(address string) (*proxy, error) {
	u, err := url.Parse(address)
	if err != nil || !IsWeb(u) {
		// The address is not quoted, because it may hold a password.
		return nil, errors.New("the proxy must be a URL such as http://host:3128 or https://user:pass@host")
	}
	p := &proxy{address: hostPort(u), dial: new(net.Dialer).DialContext, credentials: u.User}
	if u.Scheme == "https" {
		p.dial = new(tls.Dialer).DialContext
	}
	return p, nil
}

// tunnel returns a connection to target through the proxy.
func (p *proxy) tunnel(ctx context.Context, target string) (net.Conn, error) {
	conn, err := p.dial(ctx, "tcp", p.address)
	if err != nil {
		return nil, fmt.Errorf("cannot reach the proxy: %w", err)
	}
	stop := context.AfterFunc(ctx, func() { _ = conn.Close() })
	err = p.connect(conn, target)
	if !stop() {
		err = context.Cause(ctx)
	}
	if err != nil {
		_ = conn.Close()
		return nil, fmt.Errorf("the proxy at %s opened no tunnel to %s: %w", p.address, target, err)
	}
	return conn, nil
}

func (p *proxy) connect(conn net.Conn, target string) error {
	req := &http.Request{Method: http.MethodConnect, URL: &url.URL{Host: target}, Header: http.Header{}}
	if p.credentials != nil {
		req.Header.Set("Proxy-Authorization", basic(p.credentials))
	}
	if err := req.Write(conn); err != nil {
		return err
	}
	// A server may speak first, so nothing past the proxy's answer must get into the buffer.
	resp, err := http.ReadResponse(bufio.NewReader(byteReader{conn}), req) //nolint:bodyclose // the body is the tunnel
	if err != nil {
		return err
	}
	if resp.StatusCode/100 != 2 {
		return fmt.Errorf("it answered %s", resp.Status)
	}
	return nil
}

// A byteReader reads one byte at a time.
type byteReader struct{ io.Reader }

func (r byteReader) Read(p []byte) (int, error) { return r.Reader.Read(p[:min(len(p), 1)]) }

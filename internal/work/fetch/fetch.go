// Package fetch gets a file from an address that no definition fixes.
package fetch

import (
	"context"
	"fmt"
	"io"
	"net/http"
	"net/url"
	"time"

	"beadle/internal/contracts/document"
	"beadle/internal/ground/egress"
)

// Agent is the name that servers are given, and that robots.txt can address.
const Agent = "Beadle"

const timeout = 2 * time.Minute

// File is what an address gave.
type File struct {
	document.Source
	// URL is where it came from, after any redirects.
	URL *url.URL
}

// Refusal is an answer outside 2xx.
type Refusal struct {
	Status int
	Host   string
}

func (r Refusal) Error() string { return fmt.Sprintf("HTTP %d from %s", r.Status, r.Host) }

// Get reads an address through the guard. One that is too large comes back with one byte too many, which
// the reader refuses.
func Get(ctx context.Context, net *egress.Guard, address string) (File, error) {
	ctx, cancel := context.WithTimeoutCause(ctx, timeout, fmt.Errorf("no whole answer came within %s", timeout))
	defer cancel()
	req, err := http.NewRequestWithContext(ctx, http.MethodGet, address, nil)
	if err != nil {
		return File{}, fmt.Errorf("%.200q is not an address", address)
	}
	req.Header.Set("User-Agent", Agent)
	resp, err := net.Do(req)
	if err != nil {
		return File{}, err
	}
	defer resp.Body.Close()
	at := resp.Request.URL
	if resp.StatusCode/100 != 2 {
		return File{}, Refusal{resp.StatusCode, at.Host}
	}
	data, err := io.ReadAll(io.LimitReader(resp.Body, document.MaxBytes+1))
	return File{document.Source{Name: at.Path, Type: resp.Header.Get("Content-Type"), Data: data}, at}, err
}

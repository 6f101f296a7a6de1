package cli

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/url"
	"strings"

	"beadle/internal/doors/api"
	"beadle/internal/ground/auth"
	"beadle/internal/ground/egress"
	"beadle/internal/ground/schema"
)

// Remote holds the flags by which a command finds its server.
type Remote struct {
	URL     string `help:"The server. By default, the one that uses --data." group:"Server"`
	Key     string `help:"An API key, or a session's token. By default, the one in --data." group:"Server"`
	Project string `placeholder:"ID" help:"Where a session acts. By default, the user's only project, or else default." group:"Server"`
	Data    string `default:".beadle" placeholder:"DIR" help:"A local server's data folder." group:"Server"`

	keyless bool // the call needs no key
	http    *http.Client
}

// locate returns the server's address and key. The local key goes to the local server alone.
func (r *Remote) locate() (address, key string, err error) {
	local, _ := auth.ReadLocal(r.Data)
	address, key = strings.TrimSuffix(cmp.Or(r.URL, local.URL, "http://127.0.0.1:7400"), "/"), r.Key
	if !strings.Contains(address, "://") {
		address = "http://" + address
	}
	if key == "" && strings.Replace(address, "//localhost:", "//127.0.0.1:", 1) == local.URL {
		key = local.Key
	}
	switch {
	case r.keyless:
		return address, "", nil
	case key != "":
		return address, key, nil
	case r.URL != "":
		return "", "", fmt.Errorf("no key for %s; set BEADLE_KEY", address)
	}
	return "", "", fmt.Errorf("no server is using %s; start one with `beadle serve`, name its folder with --data, "+
		"or set BEADLE_URL and BEADLE_KEY", r.Data)
}

// send makes a request, and returns the response if it succeeded.
func (r *Remote) send(ctx context.Context, method, path string, header http.Header, body []byte) (*http.Response, error) {
	address, key, err := r.locate()
	if err != nil {
		return nil, err
	}
	req, err := http.NewRequestWithContext(ctx, method, address+api.Prefix+path, bytes.NewReader(body))
	if err != nil {
		return nil, err
	}
	if header != nil {
		req.Header = header
	}
	if key != "" {
		req.Header.Set("Authorization", "Bearer "+key)
	}
	if r.Project != "" {
		req.Header.Set(auth.ProjectHeader, r.Project)
	}
	if r.http == nil {
		r.http = egress.Trusted()
	}
	resp, err := r.http.Do(req)
	if failed, ok := errors.AsType[*url.Error](err); ok {
		return nil, &unreachable{address, failed.Err}
	} else if err != nil {
		return nil, err
	}
	if resp.StatusCode/100 == 2 {
		return resp, nil
	}
	defer resp.Body.Close()
	var failure api.Failure
	if json.NewDecoder(resp.Body).Decode(&failure) != nil || failure.Detail == "" {
		return nil, fmt.Errorf("%s answered %s, and not as Beadle does; check BEADLE_URL", address, resp.Status)
	} else if len(failure.Errors) > 0 && (failure.Errors[0].File != "" || failure.Errors[0].Line > 0) { // of definitions, not arguments
		return nil, failure.Errors
	}
	return nil, &failure
}

type unreachable struct {
	address string
	cause   error
}

func (u *unreachable) Error() string {
	return fmt.Sprintf("cannot reach the server at %s (%v); start it with `beadle serve`, or set BEADLE_URL", u.address, u.cause)
}

// call sends in as JSON and decodes the answer into out. Either may be nil.
func (r *Remote) call(ctx context.Context, method, path string, in, out any) (err error) {
	var body []byte
	if in != nil {
		if body, err = schema.Marshal(in); err != nil {
			return err
		}
	}
	resp, err := r.send(ctx, method, path, http.Header{"Content-Type": {"application/json"}}, body)
	if err != nil {
		return err
	}
	return decode(resp, out)
}

func decode(resp *http.Response, out any) error {
	defer resp.Body.Close()
	body, err := io.ReadAll(resp.Body)
	if err != nil || out == nil {
		return err
	}
	return schema.Unmarshal(body, out)
}

// list returns the items of a list's first page.
func list[T any](ctx context.Context, r *Remote, path string) ([]T, error) {
	var page api.List[T]
	err := r.call(ctx, http.MethodGet, path, nil, &page)
	return page.Items, err
}

// allPages returns the items of a whole list, whose path must end in a query.
func allPages[T any](ctx context.Context, r *Remote, path string) (items []T, err error) {
	for cursor := ""; ; {
		var page api.List[T]
		err = r.call(ctx, http.MethodGet, path+"&limit=500&cursor="+url.QueryEscape(cursor), nil, &page)
		if items, cursor = append(items, page.Items...), page.Next; err != nil || cursor == "" {
			return items, err
		}
	}
}

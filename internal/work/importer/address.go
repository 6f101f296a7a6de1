package importer

import (
	"cmp"
	"errors"
	"fmt"
	"net/url"
	"regexp"
	"slices"
	"strings"
)

const maxAddress = 2000

var (
	braced    = regexp.MustCompile(`\{[^{}/]+\}`)
	plainHost = regexp.MustCompile(`^[A-Za-z0-9_.:-]+$`)
	// unbrace keeps a document's own braces from making a placeholder.
	unbrace = strings.NewReplacer("{", "%7B", "}", "%7D").Replace
)

// parseAddress reads an address that is safe to print in a command, and to add a path to.
func parseAddress(text string) (*url.URL, error) {
	u, err := url.Parse(text)
	if err != nil || len(text) > maxAddress || u.Scheme != "http" && u.Scheme != "https" ||
		!plainHost.MatchString(u.Hostname()) || u.User != nil || strings.ContainsAny(text, "?#") {
		return nil, fmt.Errorf("%.100q is not an address such as https://shop.example/v1", text)
	}
	return u, nil
}

// address returns the address that an operation's path is added to.
func (d *document) address(o operation) (*url.URL, error) {
	server := d.server(o)
	if d.baseURL != "" {
		base, err := parseAddress(d.baseURL)
		// A server such as /v1 is relative to where the document was served, which the base URL then says.
		if err != nil || strings.Trim(base.Path, "/") != "" || !strings.HasPrefix(server, "/") {
			return base, err
		}
		server = strings.TrimSuffix(d.baseURL, "/") + server
	}
	if server == "" {
		return nil, errors.New("it names no server; give the API's address as the base URL (--base-url)")
	}
	base, err := parseAddress(server)
	if err != nil {
		return nil, fmt.Errorf("its server %w; give the API's address as the base URL (--base-url)", err)
	}
	return base, nil
}

// server returns the first address that the document gives for an operation.
func (d *document) server(o operation) string {
	if host := d.root.text("host"); host != "" { // Swagger 2
		schemes := d.root.list("schemes")
		if len(schemes) > 0 && !hasText(schemes, "https") {
			return "http://" + host + d.root.text("basePath")
		}
		return "https://" + host + d.root.text("basePath")
	}
	for _, owner := range []*value{o.own, o.shared, d.root} {
		if servers := owner.list("servers"); len(servers) > 0 {
			address := fmt.Sprintf("%.*s", maxAddress+1, servers[0].text("url"))
			return braced.ReplaceAllStringFunc(address, func(variable string) string {
				fallback := cmp.Or(servers[0].get("variables", strings.Trim(variable, "{}"), "default"), newText(variable))
				return fmt.Sprintf("%.*s", maxAddress+1, fallback.text())
			})
		}
	}
	return d.root.text("basePath")
}

func hasText(list []*value, text string) bool {
	return slices.ContainsFunc(list, func(v *value) bool { return v.text() == text })
}

package template

import (
	"errors"
	"fmt"
	"net/url"
	"strings"

	"beadle/internal/ground/egress"
)

// URL fills the address s. Each value is encoded to stay within its path segment, query parameter or
// fragment. A value that is missing or empty, or that would climb the path, is an error. Errors name
// the placeholder and never its value.
func URL(s string, v Values) (*url.URL, error) {
	a, err := splitAddress(s)
	if err != nil {
		return nil, err
	}
	var b strings.Builder
	b.Grow(2 * len(s))
	b.WriteString(a.origin)
	for segment := range strings.SplitAfterSeq(a.path, "/") {
		start := b.Len()
		if err := encode(&b, segment, v); err != nil {
			return nil, err
		}
		if p, ok := next(segment, v.has); ok && climbs(b.String()[start:]) {
			return nil, fmt.Errorf(`%s would put "." or ".." in the address's path; give another value`, p)
		}
	}
	if err := encode(&b, a.query, v); err != nil {
		return nil, err
	}
	if a.fragment != "" {
		b.WriteByte('#')
		if err := encode(&b, a.fragment, v); err != nil {
			return nil, err
		}
	}
	u, err := url.Parse(b.String())
	if err != nil {
		return nil, errOrigin // err quotes the filled address
	}
	return u, nil
}

// FixedURL parses an HTTP or HTTPS address that has no placeholder, and reports whether s is one.
func FixedURL(s string) (*url.URL, bool) {
	u, err := url.Parse(s)
	return u, err == nil && CheckURL(s) == nil && !strings.Contains(s, "{{")
}

// CheckURL reports whether s is an address that [URL] can fill: HTTP or HTTPS, with a fixed host, and
// with secrets in its query only.
func CheckURL(s string) error {
	a, err := splitAddress(s)
	if err != nil {
		return err
	}
	if p, ok := next(a.path+"#"+a.fragment, func(root string) bool { return root == "secrets" }); ok {
		return fmt.Errorf("%s may stand only in the address's query; move it there, or to a header", p)
	}
	return nil
}

var errOrigin = errors.New("the address must start with http:// or https:// and a valid host")

// An address is the template of a URL, in parts. The query keeps its question mark.
type address struct{ origin, path, query, fragment string }

// splitAddress can cut before filling because no placeholder holds a delimiter.
func splitAddress(s string) (address, error) {
	var a address
	s, a.fragment, _ = strings.Cut(strings.TrimSpace(s), "#")
	if i := strings.IndexByte(s, '?'); i >= 0 {
		s, a.query = s[:i], s[i:]
	}
	_, rest, _ := strings.Cut(s, "://")
	if i := strings.IndexByte(rest, '/'); i >= 0 {
		a.path = rest[i:]
	}
	a.origin = strings.TrimSuffix(s, a.path)

	if p, ok := next(a.origin, func(string) bool { return true }); ok {
		return a, fmt.Errorf("%s may not choose where the request goes; write out the scheme, host and port, "+
			"and put placeholders after the / that follows them", p)
	}
	u, err := url.Parse(a.origin)
	if err != nil || !egress.IsWeb(u) {
		return a, errOrigin
	}
	return a, nil
}

// encode writes one part of an address, leaving no character of a value that could be a delimiter.
func encode(b *strings.Builder, s string, v Values) error {
	for p, ok := next(s, v.has); ok; p, ok = next(s, v.has) {
		value := v.text(p.path())
		if value == "" {
			return fmt.Errorf("the address needs %s, which is missing or empty", p)
		}
		writeLiteral(b, p.before)
		b.WriteString(strings.ReplaceAll(url.QueryEscape(value), "+", "%20"))
		s = p.after
	}
	writeLiteral(b, s)
	return nil
}

// writeLiteral encodes what the author wrote that an address cannot hold. Left in, a single space would
// make net/url encode the path afresh, which turns a value's %2F back into a slash.
func writeLiteral(b *strings.Builder, s string) {
	for i := range len(s) {
		c := s[i]
		if c > ' ' && c <= '~' && strings.IndexByte("\"#%<>\\^`{|}", c) < 0 || isEscape(s[i:]) {
			b.WriteByte(c)
		} else {
			fmt.Fprintf(b, "%%%02X", c)
		}
	}
}

func isEscape(s string) bool {
	return len(s) >= 3 && s[0] == '%' && strings.Trim(s[1:3], "0123456789abcdefABCDEF") == ""
}

// climbs reports whether an encoded segment holds a dot segment for a server that decodes it first,
// takes a backslash for a slash, or drops parameters after a semicolon.
func climbs(segment string) bool {
	decoded, _ := url.PathUnescape(segment) // encode writes only whole escapes
	for part := range strings.FieldsFuncSeq(decoded, func(r rune) bool { return r == '/' || r == '\\' }) {
		if name, _, _ := strings.Cut(part, ";"); name == "." || name == ".." {
			return true
		}
	}
	return false
}

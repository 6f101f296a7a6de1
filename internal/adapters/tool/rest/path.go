package rest

import (
	"fmt"
	"net/url"
	"regexp"
	"strings"
	"sync"

	"golang.org/x/text/unicode/norm"
)

const (
	maxPath   = 2000
	pathRules = `it starts with /, is not encoded, and holds no "..", "//", \ ? # ; or %`

	// Nothing that a model writes may hold a %, so no number of decodings can make a dot or a slash of it.
	unsafe    = `/\\%\x00-\x1f\x7f`
	parameter = `\{[\w.-]+\}`
	segment   = `[. ]*([^. ?#;{}` + unsafe + `]|` + parameter + `)([^?#;{}` + unsafe + `]|` + parameter + `)*`
)

var (
	wellFormed = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`^(/|(/` + segment + `)+/?)$`) })
	// oneSegment refuses dots alone, also before a semicolon, after which some servers stop reading.
	oneSegment = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`^[. ]*[^. ;` + unsafe + `][^` + unsafe + `]*$`) })
	parameters = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(parameter) })
)

// anyOf returns a pattern for the given paths, whether their parameters are filled in or not.
func anyOf(paths []string) string {
	choices := make([]string, len(paths))
	for i, path := range paths {
		literals := parameters().Split(path, -1)
		for j := range literals {
			literals[j] = regexp.QuoteMeta(literals[j])
		}
		choices[i] = strings.Join(literals, "[^/]+")
	}
	return "^(" + strings.Join(choices, "|") + ")$"
}

// fill returns a well-formed path, encoded and with its parameters filled in.
func fill(path string, params map[string]string) (_ string, err error) {
	segments, used, size := strings.Split(path, "/"), map[string]bool{}, 0
	for i, segment := range segments {
		filled := parameters().ReplaceAllStringFunc(segment, func(braced string) string {
			name := strings.Trim(braced, "{}")
			if used[name] = true; params[name] == "" {
				err = fmt.Errorf("the path holds %s, so path_params needs %s", braced, name)
			}
			return params[name]
		})
		if size += len(filled); err != nil {
			return "", err
		} else if size > maxPath {
			return "", fmt.Errorf("the path comes to more than %d bytes, which is the limit", maxPath)
		}
		// Some servers fold wide and small dots and slashes into plain ones.
		if segment != "" && !oneSegment().MatchString(norm.NFKC.String(filled)) {
			return "", fmt.Errorf("%.60q could be read as something other than one segment of the path; give another value", filled)
		}
		segments[i] = url.PathEscape(filled)
	}
	for name := range params {
		if !used[name] {
			return "", fmt.Errorf("path_params has %.60q, but the path has no such {name}; remove it, or move it to query", name)
		}
	}
	return strings.Join(segments, "/"), nil
}

// below returns the address of an encoded path below base.
func below(base *url.URL, path string, query values) (*url.URL, error) {
	address, err := url.Parse(strings.TrimSuffix(base.String(), "/") + path)
	if err == nil {
		address.RawQuery = query.encode()
	}
	return address, err
}

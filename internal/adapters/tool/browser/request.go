package browser

import (
	"bytes"
	"fmt"
	"io"
	"maps"
	"mime"
	"mime/multipart"
	"net"
	"net/http"
	"net/url"
	"slices"
	"strings"

	"github.com/chromedp/cdproto/fetch"
	"github.com/chromedp/cdproto/network"
	"golang.org/x/net/publicsuffix"

	"beadle/internal/contracts/model"
	"beadle/internal/ground/redact"
	"beadle/internal/work/httpcall"
)

// maxShown bounds what an approver is shown of one address, body or value.
const maxShown = 4000

// request is one that the browser wants to send, and that waits for the gate's word.
type request struct {
	id     fetch.RequestID
	kind   network.ResourceType
	top    bool // it would replace a whole tab's page
	method string
	url    *url.URL
	header http.Header
	body   []byte
	whole  bool // the browser gave all of the body
}

func readRequest(e *fetch.EventRequestPaused) *request {
	r := &request{id: e.RequestID, kind: e.ResourceType, method: e.Request.Method, header: http.Header{}}
	if r.url, _ = url.Parse(e.Request.URL); r.url == nil {
		// Browsers let a stray % stand in a path.
		if r.url, _ = url.Parse(strings.ReplaceAll(e.Request.URL, "%", "%25")); r.url == nil {
			r.url = &url.URL{}
		}
	}
	for name, value := range e.Request.Headers {
		r.header.Set(name, fmt.Sprint(value))
	}
	r.whole = !e.Request.HasPostData || len(e.Request.PostDataEntries) > 0
	for _, entry := range e.Request.PostDataEntries {
		r.body, r.whole = append(r.body, entry.Bytes...), r.whole && entry.Bytes != nil
	}
	return r
}

// means returns the gravest method that a server could take the request for.
func (r *request) means() string {
	method := r.method
	if method == http.MethodOptions && r.header.Get("Access-Control-Request-Method") != "" {
		return http.MethodHead // the browser's own question, ahead of a request that is judged by itself
	}
	for _, values := range []map[string][]string{r.header, r.url.Query(), r.form()} {
		for name, value := range values {
			if other := strings.ToUpper(strings.Join(value, "")); httpcall.IsOverride(name) && other != "" &&
				httpcall.EffectOf(method, "").And(httpcall.EffectOf(other, "")) != httpcall.EffectOf(method, "") {
				method = other
			}
		}
	}
	return method
}

// form returns the fields of a body that is a form, or nil.
func (r *request) form() (fields url.Values) {
	switch mediaType, params, _ := mime.ParseMediaType(r.header.Get("Content-Type")); mediaType {
	case "application/x-www-form-urlencoded":
		if fields, err := url.ParseQuery(string(r.body)); err == nil {
			return fields
		}
	case "multipart/form-data":
		fields = url.Values{}
		for parts := multipart.NewReader(bytes.NewReader(r.body), params["boundary"]); ; {
			part, err := parts.NextPart()
			if err == io.EOF { // a wrapped one means that the body is broken
				return fields
			} else if err != nil {
				return nil
			}
			value, _ := io.ReadAll(part) // the next part reports a broken one
			fields.Add(part.FormName(), string(value))
		}
	}
	return nil
}

// summary is a request as people and the journal see it.
type summary struct {
	Method string `json:"method"`
	Means  string `json:"means"`
	URL    string `json:"url"`
	Body   string `json:"body,omitempty"`
}

func (s summary) String() string { return fmt.Sprintf("the %s to %.200s", s.Method, s.URL) }

func (r *request) summary(passwords *redact.Masker) summary {
	body := string(r.body)
	if form := r.form(); form != nil {
		var fields []string
		for _, name := range slices.Sorted(maps.Keys(form)) {
			fields = append(fields, fmt.Sprintf("%s=%q", name, shorten(passwords.Text(strings.Join(form[name], ", ")), maxShown/8)))
		}
		body = strings.Join(fields, ", ")
	}
	return summary{r.method, r.means(), shorten(passwords.Text(r.url.Redacted()), maxShown), shorten(passwords.Text(body), maxShown)}
}

// shorten puts a text on one line, so that it cannot pass for more of Beadle's own, and says what it leaves out.
func shorten(text string, most int) string {
	text = strings.Join(strings.Fields(strings.ToValidUTF8(text, "\uFFFD")), " ")
	if head := model.Head(text, most); head != text {
		return fmt.Sprintf("%s… (and %d more bytes)", head, len(text)-len(head))
	}
	return text
}

// siteOf returns what the hosts of one owner have in common.
func siteOf(address string) string {
	u, err := url.Parse(address)
	if err != nil {
		return ""
	} else if site, err := publicsuffix.EffectiveTLDPlusOne(u.Hostname()); err == nil && net.ParseIP(u.Hostname()) == nil {
		return site
	}
	return u.Hostname()
}

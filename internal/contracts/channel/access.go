package channel

import (
	"bytes"
	"context"
	"fmt"
	"io"
	"mime/multipart"
	"net/http"
	"net/textproto"
	"net/url"
	"strconv"
	"strings"
	"time"

	"beadle/internal/contracts/document"
	"beadle/internal/ground/definition"
	"beadle/internal/ground/egress"
	"beadle/internal/ground/fault"
	"beadle/internal/ground/schema"
	"beadle/internal/ground/secret"
)

// Access is what one channel reaches its service with.
type Access struct {
	Project, Name string
	// Address is where the service posts its events. It is empty if the server was told no public address.
	Address string
	Net     *egress.Guard
	Posts   *egress.Burst
	Secrets *secret.Vault
	Reader  *document.Reader
}

// Secret fills a credential that will be sent to host.
func (a *Access) Secret(ctx context.Context, credential, host string) (string, error) {
	text, err := a.Secrets.Fill(ctx, a.Project, credential, secret.Use{Host: host})
	return strings.TrimSpace(text), err
}

// Key fills a credential that only checks what comes in. It is never blank.
func (a *Access) Key(ctx context.Context, credential string) (string, error) {
	text, err := a.Secrets.Fill(ctx, a.Project, credential, secret.Use{Unsent: true})
	if text = strings.TrimSpace(text); err == nil && text == "" || fault.KindOf(err) == fault.NotFound {
		err = Unverified("this channel admits nobody here, since it lacks the secret for that; its test in the console has the cause")
	}
	return text, err
}

// Unverified refuses a request that the service cannot be shown to have sent.
func Unverified(why string) error { return fault.New(fault.Unauthenticated, "%s", why) }

// Refusal is a failure that another attempt would not mend.
type Refusal struct{ error }

func (r Refusal) Unwrap() error { return r.error }

// Refuse formats a [Refusal].
func Refuse(format string, args ...any) error { return Refusal{fmt.Errorf(format, args...)} }

// Throttled is a service's request to wait.
type Throttled time.Duration

func (t Throttled) Error() string {
	return "the service asks for a pause of " + time.Duration(t).String()
}

// Service is the address of an API.
type Service string

// Check refuses what is not a plain address.
func (s Service) Check(c *definition.Check) {
	if u, err := url.Parse(string(s)); err != nil || !egress.IsWeb(u) || u.User != nil || u.RawQuery != "" {
		c.Errorf("is not a plain address; write it as https://example.com/api")
	}
}

// Host is where its requests go.
func (s Service) Host() string {
	u, _ := url.Parse(string(s)) // it was checked
	return u.Hostname()
}

// At returns the address of a path below it.
func (s Service) At(path string) string { return strings.TrimSuffix(string(s), "/") + "/" + path }

// Call is one request to a service.
type Call struct {
	URL    string
	Bearer string
	// Body is sent as JSON, unless it is [url.Values], an [Upload] or bytes. Without one, the request is a GET.
	Body any
}

// Upload is a form with a file in one field.
type Upload struct {
	Fields map[string]string
	Field  string
	File   File
}

// Do makes a call, and returns the answer whatever its status. Only a 429 that says how long to wait is an error.
func (a *Access) Do(ctx context.Context, c Call) (status int, body []byte, err error) {
	method, send := http.MethodPost, a.Posts.Do
	if c.Body == nil {
		method, send = http.MethodGet, a.Net.Do
	}
	contentType, body, err := encode(c.Body)
	if err != nil {
		return 0, nil, err
	}
	req, err := http.NewRequestWithContext(ctx, method, c.URL, bytes.NewReader(body))
	if err != nil { // which would quote the address, and so perhaps a token
		return 0, nil, fmt.Errorf("the address for channel %s is malformed; check its token and base_url", a.Name)
	}
	if contentType != "" {
		req.Header.Set("Content-Type", contentType)
	}
	if c.Bearer != "" {
		req.Header.Set("Authorization", "Bearer "+c.Bearer)
	}
	resp, err := send(req)
	if err != nil {
		return 0, nil, err
	}
	defer resp.Body.Close()
	if seconds, err := strconv.Atoi(resp.Header.Get("Retry-After")); err == nil && resp.StatusCode == http.StatusTooManyRequests {
		return 0, nil, Throttled(time.Duration(seconds) * time.Second)
	}
	if body, err = io.ReadAll(io.LimitReader(resp.Body, MaxFiles+1)); len(body) > MaxFiles {
		return 0, nil, ErrTooLarge
	}
	return resp.StatusCode, body, err
}

// ErrTooLarge refuses a message's files.
var ErrTooLarge = Refuse("a message may have %d MiB of files at most", MaxFiles>>20)

// Download returns a file.
func (a *Access) Download(ctx context.Context, address, bearer string) ([]byte, error) {
	status, data, err := a.Do(ctx, Call{URL: address, Bearer: bearer})
	if err == nil && status != http.StatusOK {
		return nil, Failure(status, "the file could not be fetched")
	}
	return data, err
}

// Failure is the error for an HTTP status. A refused token is tried again, since an admin can mend it.
func Failure(status int, why string) error {
	err := fmt.Errorf("%.500s (HTTP %d)", why, status)
	if status/100 == 4 && status != http.StatusUnauthorized && status != http.StatusRequestTimeout && status != http.StatusTooManyRequests {
		return Refusal{err}
	}
	return err
}

func encode(body any) (contentType string, data []byte, err error) {
	switch body := body.(type) {
	case nil:
		return "", nil, nil
	case []byte:
		return "application/octet-stream", body, nil
	case url.Values:
		return "application/x-www-form-urlencoded", []byte(body.Encode()), nil
	case Upload:
		var buffer bytes.Buffer // whose writes cannot fail
		form := multipart.NewWriter(&buffer)
		for name, value := range body.Fields {
			_ = form.WriteField(name, value)
		}
		part, _ := form.CreatePart(textproto.MIMEHeader{
			"Content-Disposition": {multipart.FileContentDisposition(body.Field, body.File.Name)}, "Content-Type": {body.File.Type},
		})
		_, _ = part.Write(body.File.Data)
		_ = form.Close()
		return form.FormDataContentType(), buffer.Bytes(), nil
	}
	data, err = schema.Marshal(body)
	return "application/json; charset=utf-8", data, err
}

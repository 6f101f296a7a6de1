package trigger

import (
	"encoding/json"
	"regexp"
	"slices"
	"strings"

	"beadle/internal/ground/definition"
	"beadle/internal/ground/schema"
	"beadle/internal/ground/template"
)

// Mapping makes a run's request from a sender's own. Its values are templates over body, headers and query.
type Mapping struct {
	Input    json.RawMessage `json:"input,omitempty" form:"common" doc:"A text or JSON template. By default, the whole body."`
	Metadata object          `json:"metadata,omitempty" doc:"Values for {{metadata.NAME}}, as templates."`
	Files    []MappedFile    `json:"files,omitempty" max:"20" doc:"Files within the body. A multipart form's files need no entry."`
	User     string          `json:"user,omitempty" doc:"The end user, for whom the sender may then speak."`
	Thread   string          `json:"thread,omitempty" doc:"Runs of this hook with one thread go in order, and share their context."`
}

// MappedFile finds a file in a body. One whose content is missing is left out.
type MappedFile struct {
	Each    string `json:"each,omitempty" doc:"A list, such as {{body.attachments}}, with one file for each {{item}}."`
	Name    string `json:"file_name,omitempty" form:"common" doc:"A template of the file's name."`
	Type    string `json:"content_type,omitempty" doc:"A template of its media type."`
	Content string `json:"file_content,omitempty" form:"common" doc:"The file in base64."`
	Text    string `json:"text,omitempty" doc:"A template of its text, in place of file_content."`
	Path    string `json:"file_path,omitempty" doc:"Where the trigger's connection has it."`
}

// object is a JSON object as it was written.
type object json.RawMessage

// Schema implements [schema.Describer].
func (object) Schema() *schema.Schema { return &schema.Schema{Type: "object"} }

// UnmarshalJSON implements [json.Unmarshaler].
func (o *object) UnmarshalJSON(doc []byte) error { return (*json.RawMessage)(o).UnmarshalJSON(doc) }

func (m *Mapping) check(c *definition.Check, w *Webhook) {
	text := func(at *definition.Check, text string) { w.checkText(at, text) }
	c.At("input").EachText(m.Input, text)
	c.At("metadata").EachText(json.RawMessage(m.Metadata), text)
	text(c.At("user"), m.User)
	text(c.At("thread"), m.Thread)
	for i, f := range m.Files {
		var more []string
		if f.Each != "" {
			more = []string{"item"}
		}
		doc, _ := schema.Marshal(f) // only text
		c.At("files", i).EachText(doc, func(at *definition.Check, text string) { w.checkText(at, text, more...) })
		if len(slices.DeleteFunc([]string{f.Content, f.Text, f.Path}, func(s string) bool { return s == "" })) != 1 {
			c.At("files", i).Errorf("needs exactly one of file_content, text and file_path")
		}
	}
}

// checkText checks a template over a request, and returns how many of the request's values it reads.
func (w *Webhook) checkText(c *definition.Check, text string, more ...string) (reads int) {
	c.Template(text, append([]string{"body", "headers", "query"}, more...)...)
	template.Escaped(text, template.Values{"body": nil, "headers": nil, "query": nil}, func(path []string, _ string) string {
		switch reads++; {
		case path[0] == "body" || len(path) == 1:
		case w.Withholds(path[1]):
			c.Errorf("%s.%s may hold a credential, and those never reach a run; read another value", path[0], path[1])
		case path[0] == "headers" && path[1] != strings.ToLower(path[1]):
			c.Errorf("a header is named in lower case; write {{headers.%s}}", strings.ToLower(path[1]))
		}
		return ""
	})
	return reads
}

var credentialName = regexp.MustCompile(`(?i)authorization|cookie|token|secret|password|signature|hmac|api[-_]?key`)

// Withholds reports whether a header or a query's parameter is kept from the templates, as a likely credential.
func (w *Webhook) Withholds(name string) bool {
	return credentialName.MatchString(name) || w.Signature != nil && strings.EqualFold(name, w.Signature.Header)
}

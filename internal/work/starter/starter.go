// Package starter holds working agents for a new project to start from.
package starter

import (
	"bytes"
	"cmp"
	"embed"
	"fmt"
	"slices"

	"go.yaml.in/yaml/v4"

	"beadle/internal/ground/fault"
	"beadle/internal/ground/schema"
)

//go:embed agents
var agents embed.FS

// Template is an agent or a flow, with all that it needs but a model.
type Template struct {
	Kind  string `json:"kind" enum:"agent,flow"`
	Name  string `json:"name"`
	About string `json:"about"`
	Try   string `json:"try" doc:"A first message that shows it at work."`
}

// Renamed returns the template's YAML with another name for its main definition.
func (t Template) Renamed(source []byte, name string) []byte {
	head := "kind: " + t.Kind + "\nname: "
	written, _ := yaml.Marshal(name) // in quotes, if it would be read as a number
	return bytes.Replace(source, []byte(head+t.Name+"\n"), append([]byte(head), written...), 1)
}

// Templates lists them. Each has a file of its name.
var Templates = []Template{
	{"agent", "support", "answers a shop's customers, with a persona, a tool and a guardrail", "Where is order A1?"},
	{"agent", "classifier", "sorts a message into a category, as JSON", "I was charged twice this month."},
	{"agent", "extractor", "reads an invoice, from text or an image, into JSON", "Invoice 118 from Example Ltd, 3 March 2026. Total: 240.50 EUR"},
	{"agent", "librarian", "answers from your documents, with citations", "What do the documents say about returns?"},
	{"flow", "digest", "a flow that summarises a long text part by part, and then as a whole", "The shop opens at nine. Returns take thirty days."},
	{"agent", "assistant", "chats, reads attachments, and remembers each user", "What can you do?"},
}

// Find returns a template and its YAML.
func Find(name string) (Template, []byte, error) {
	var names []string
	for _, t := range Templates {
		if names = append(names, t.Name); t.Name == name {
			source, err := agents.ReadFile("agents/" + name + ".yaml")
			return t, source, err
		}
	}
	return Template{}, nil, fault.New(fault.NotFound, "unknown template %.60q%s", name, schema.Suggest(name, names))
}

// Provider is a first guess at a model definition.
type Provider struct {
	Name    string `json:"name"`
	Model   string `json:"model"`
	BaseURL string `json:"base_url"`
	Secret  string `json:"secret" doc:"The environment variable that usually holds its key."`
}

// Providers lists them. The first needs no key.
var Providers = []Provider{
	{"openai-compatible", "qwen2.5:1.5b", "http://127.0.0.1:11434/v1", ""},
	{"openai", "gpt-5.4-mini", "", "OPENAI_API_KEY"},
	{"anthropic", "claude-haiku-4-5", "", "ANTHROPIC_API_KEY"},
	{"gemini", "gemini-flash-latest", "", "GEMINI_API_KEY"},
	{"azure", "gpt-5-mini", "https://your-resource.openai.azure.example", "AZURE_OPENAI_API_KEY"},
	{"vertex", "gemini-2.5-flash", "", "VERTEX_API_KEY"},
	{"bedrock", "us.amazon.nova-lite-v1:0", "", "AWS_BEARER_TOKEN_BEDROCK"},
}

// Choose fills in what p leaves empty. With no name, it is the first provider whose key isSet.
func (p Provider) Choose(isSet func(variable string) bool) (Provider, error) {
	var names []string
	i := slices.IndexFunc(Providers, func(known Provider) bool {
		names = append(names, known.Name)
		return known.Name == p.Name || p.Name == "" && p.BaseURL == "" && isSet(known.Secret)
	})
	if i < 0 && p.Name != "" {
		return p, fault.New(fault.Invalid, "unknown provider %.60q%s", p.Name, schema.Suggest(p.Name, names))
	}
	known := Providers[max(i, 0)]
	return Provider{known.Name, cmp.Or(p.Model, known.Model), cmp.Or(p.BaseURL, known.BaseURL), known.Secret}, nil
}

// YAML defines the model main, and makes it the project's default.
func (p Provider) YAML() []byte {
	source := fmt.Appendf(nil, "kind: model\nname: main\nprovider: %s\nmodel: %s\n", p.Name, schema.Quote(p.Model))
	if p.BaseURL != "" {
		source = fmt.Appendf(source, "base_url: %s\n", schema.Quote(p.BaseURL))
	}
	if p.Secret != "" {
		source = fmt.Appendf(source, "api_key: \"{{secrets.%s}}\"\n", p.Secret)
	}
	return append(source, "---\nkind: settings\nname: project\nmodels: {chat: main}\n"...)
}

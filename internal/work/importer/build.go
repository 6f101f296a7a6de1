package importer

import (
	"cmp"
	"errors"
	"fmt"
	"net/http"
	"net/url"
	"slices"
	"strings"

	"beadle/internal/contracts/tool"
)

// A model reads a tool's schema on every turn, so one that is too large is cut to fewer levels.
const (
	maxSchemaDepth = 8
	maxSchemaSize  = 24 << 10
	maxToolSize    = 512 << 10
)

// builder makes the tool for one operation.
type builder struct {
	*document
	operation
	base  *url.URL
	depth int // to which schemas are kept

	inputs, step *value
	names        namer
	secrets      []NeededSecret
	notes        []string
	size         int      // about how many bytes the schemas take
	within       []*value // the schemas that are being converted
}

// build returns an operation's tool as YAML, or why it has none.
func (d *document) build(o operation, base *url.URL) (b *builder, doc []byte, err error) {
	if o.own, err = d.resolve(o.own); err != nil { // against the standard, but done
		return nil, nil, err
	}
	for depth := maxSchemaDepth; b == nil || b.size > maxSchemaSize && depth >= 0; depth-- {
		b = &builder{document: d, operation: o, base: base, depth: depth, inputs: newObject(), names: namer{}}
		if err := b.request(); err != nil {
			return nil, nil, err
		}
	}
	if b.depth < maxSchemaDepth {
		b.note("its inputs are large, so each is described to a depth of %d only", b.depth)
	}
	about := strings.TrimSuffix(prose(o.own.text("summary"), 200), ".")
	if more := prose(o.own.text("description"), 800); strings.HasPrefix(more, about) {
		about = more
	} else if more != "" {
		about += ". " + more
	}
	if about = cmp.Or(about, prose(o.String(), 200)); o.own.flag("deprecated") {
		about = "Deprecated. " + about
	}
	t := newObject().setText("kind", tool.Kind).setText("name", o.name).setText("type", "steps").setText("description", about)
	if b.inputs.size() > 0 {
		t.set("inputs", b.inputs)
	}
	if doc, err = toYAML(t.set("steps", newList(b.step))); len(doc) > maxToolSize {
		d.work += len(doc) / 10
		return nil, nil, fmt.Errorf("its tool would be larger than %d KiB", maxToolSize>>10)
	}
	return b, doc, err
}

func (b *builder) note(format string, args ...any) {
	if len(b.notes) == maxNotes {
		return
	}
	b.work += len(b.notes) / 16
	if note := fmt.Sprintf(format, args...); !slices.Contains(b.notes, note) {
		b.notes = append(b.notes, note)
	}
}

// request fills in the inputs and the step.
func (b *builder) request() error {
	path, _, _ := strings.Cut(b.path, "#") // some documents tell operations apart by a fragment
	switch decoded, _ := url.PathUnescape(path); {
	case b.method == http.MethodTrace:
		return errors.New("a TRACE only echoes the request, with its credentials")
	case len(path) > maxAddress || !strings.HasPrefix(path, "/") || strings.Contains(path, "?") ||
		slices.Contains(strings.Split(cmp.Or(decoded, path), "/"), ".."):
		return errors.New(`a path must start with /, and hold no ? or ".."`)
	}
	b.step = newObject().setText("name", "request").setText("type", "http").setText("method", b.method)
	fields, err := b.parameters()
	if err != nil {
		return err
	}
	address, err := b.fillPath(path, fields)
	if err != nil {
		return err
	}
	b.step.setText("url", address)
	b.authorize()
	for _, f := range fields {
		if f.in == "path" || f.in == "body" || f.in == "formData" {
			continue
		} else if err := b.add(f); err != nil {
			return err
		}
	}
	return b.body(fields)
}

// fillPath returns the template of the address, and adds an input for each parameter in its path.
func (b *builder) fillPath(path string, fields []field) (address string, err error) {
	address = unbrace(strings.TrimSuffix(b.base.String(), "/"))
	literals, filled := braced.Split(path, -1), map[string]string{}
	for i, name := range braced.FindAllString(path, -1) {
		f := field{in: "path", name: strings.Trim(name, "{}"), schema: newObject().setText("type", stringKind)}
		if at := slices.IndexFunc(fields, f.same); at >= 0 {
			f = fields[at]
		}
		if f.required = true; filled[name] == "" {
			input, err := b.textInput(f)
			if err == nil {
				filled[name], err = b.input(f, input)
			}
			if err != nil {
				return "", fmt.Errorf("%s is required: %w", f, err)
			}
		}
		address += unbrace(literals[i]) + filled[name]
	}
	return address + unbrace(literals[len(literals)-1]), nil
}

// input adds the input for a field, and returns its placeholder.
func (b *builder) input(f field, input *value) (string, error) {
	if b.inputs.size() == tool.MaxInputs {
		return "", fmt.Errorf("a tool takes at most %d inputs", tool.MaxInputs)
	}
	// Beadle would send an input's default, where the server means to apply its own.
	s := b.flatten(f.schema)
	about := prose(cmp.Or(f.description, s.text("description")), maxDescription)
	if fallback := s.text("default"); fallback != "" {
		about += " (Default: " + prose(fallback, 60) + ")"
	}
	input.setText("description", strings.TrimSpace(about))
	if !f.required {
		input.set("optional", yes)
	}
	name := b.names.name(f.name, "value")
	b.inputs.set(name, input)
	return "{{inputs." + name + "}}", nil
}

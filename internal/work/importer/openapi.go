// Package importer writes definitions from what a team already has: tools from an OpenAPI document,
// and a tool's inputs from a sample payload. It fetches nothing, and takes both for outside content.
package importer

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"maps"
	"slices"
	"strings"

	"beadle/internal/ground/definition"
	"beadle/internal/ground/schema"
)

// Options adjust an import.
type Options struct {
	// BaseURL stands in for the addresses of the document's servers.
	BaseURL string
	// Only chooses operations, each by its operationId, its tool's name, or as in "GET /orders/{id}".
	Only []string
}

// Result is what an import wrote.
type Result struct {
	YAML []byte
	// Secrets are those that the YAML uses.
	Secrets []NeededSecret
	// Notes say what was left out or changed, and why.
	Notes []string
}

// NeededSecret is one that must be set before an imported tool can run.
type NeededSecret struct {
	Name  string   `json:"name"`
	Hosts []string `json:"hosts" nullable:"false" doc:"Where it is sent."`
}

// Limits on an import. References multiply a document, so its size alone does not bound the work.
const (
	maxOperations = 10_000
	maxWork       = 5_000_000
	maxNotes      = 1000
)

// document is an OpenAPI document that is being imported.
type document struct {
	Result
	root    *value
	baseURL string
	targets map[*value]target
	work    int // about one for each value visited
	dropped int // notes past the limit
}

// Tools writes a step tool for each operation of an OpenAPI 3 or Swagger 2 document, in JSON or YAML.
// Even with an error, the result's notes say what was skipped.
func Tools(source io.Reader, options Options) (Result, error) {
	root, err := readDocument(source)
	if err != nil {
		return Result{}, err
	} else if !strings.HasPrefix(root.text("openapi"), "3") && !strings.HasPrefix(root.text("swagger"), "2") {
		return Result{}, errors.New("it is not an OpenAPI document, which has openapi: 3.x or swagger: 2.0 at its top")
	}
	if options.BaseURL != "" {
		if _, err := parseAddress(options.BaseURL); err != nil {
			return Result{}, fmt.Errorf("the base URL %w", err)
		}
	}
	d := &document{root: root, baseURL: options.BaseURL, targets: map[*value]target{}}
	operations, err := d.operations()
	if err == nil && len(options.Only) > 0 {
		d.Notes, d.dropped = nil, 0
		operations, err = choose(operations, options.Only)
	}
	if err == nil {
		err = d.write(operations)
	}
	if d.dropped > 0 {
		d.Notes = append(d.Notes, fmt.Sprintf("and %d more notes; import fewer operations to see them", d.dropped))
	}
	if err != nil {
		return Result{Notes: d.Notes}, err
	}
	return d.Result, nil
}

func (d *document) note(format string, args ...any) {
	if len(d.Notes) == maxNotes {
		d.dropped++
		return
	}
	d.Notes = append(d.Notes, fmt.Sprintf(format, args...))
}

// operation is one method of one path.
type operation struct {
	name, method, path string
	own, shared        *value // its own part of the document, and its path's
}

func (o operation) String() string { return fmt.Sprintf("%s %.200s", o.method, o.path) }

var methods = []string{"get", "head", "options", "post", "put", "patch", "delete", "trace", "query"}

// operations names them all, so that a tool's name does not depend on which are chosen.
func (d *document) operations() (all []operation, err error) {
	names := namer{}
	for path, item := range d.root.get("paths").members() {
		if strings.HasPrefix(path, "x-") {
			continue
		}
		if item, err = d.resolve(item); err != nil {
			d.note("skipped the path %.200q: %v", path, err)
		}
		for _, method := range methods {
			if own := item.get(method); own.is(objectKind) {
				byPath := strings.Join(words(method+" "+path), "_")
				name := names.name(cmp.Or(own.text("operationId"), byPath), method)
				all = append(all, operation{name, strings.ToUpper(method), path, own, item})
			}
		}
		if len(all) > maxOperations {
			return nil, fmt.Errorf("it has more than %d operations, which is the limit; split it", maxOperations)
		}
	}
	return all, nil
}

func choose(all []operation, only []string) (chosen []operation, err error) {
	found, names := map[string]bool{}, map[string]bool{}
	for _, o := range all {
		picked := false
		for _, name := range []string{o.name, o.own.text("operationId"), o.method + " " + o.path} {
			if slices.Contains(only, name) {
				found[name], picked = true, true
			}
		}
		if names[o.name] = true; picked {
			chosen = append(chosen, o)
		}
	}
	for _, name := range only {
		if !found[name] {
			return nil, fmt.Errorf("it has no operation named %.100q%s", name, schema.Suggest(name, slices.Sorted(maps.Keys(names))))
		}
	}
	return chosen, nil
}

func (d *document) write(operations []operation) error {
	for _, o := range operations {
		base, err := d.address(o)
		if err != nil {
			return err
		}
		b, doc, err := d.build(o, base)
		if d.work > maxWork || len(d.YAML)+len(doc) > definition.MaxFileSize-len(separator) {
			return fmt.Errorf("its references expand too far, or its tools come to more than %d MiB; "+
				"choose only the operations that you need (--only)", definition.MaxFileSize>>20)
		} else if err != nil {
			d.note("skipped %q: %v", o.String(), err)
			continue
		}
		if d.YAML != nil {
			d.YAML = append(d.YAML, separator...)
		}
		d.YAML = append(d.YAML, doc...)
		for _, note := range b.notes {
			d.note("%s: %s", o.name, note)
		}
		for _, secret := range b.secrets {
			if !slices.ContainsFunc(d.Secrets, func(s NeededSecret) bool { return s.Name == secret.Name }) {
				d.Secrets = append(d.Secrets, secret)
			}
		}
	}
	if d.YAML == nil {
		return errors.New("it has no operation under paths that can be imported")
	}
	return nil
}

const separator = "---\n"

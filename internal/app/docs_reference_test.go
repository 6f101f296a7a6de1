package app_test

import (
	"cmp"
	"encoding/json"
	"flag"
	"fmt"
	"maps"
	"os"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/alecthomas/kong"

	"beadle/internal/app"
	"beadle/internal/apptest"
	"beadle/internal/doors/cli"
	"beadle/internal/ground/schema"
)

var writeReference = flag.Bool("write-reference", false, "write docs/reference.md again")

const (
	referencePath = "../../docs/reference.md"
	regenerate    = "go test ./internal/app -run DocsReference -write-reference"
	preface       = `# Reference

Every field of every kind, and every [command](#commands). This page is generated from the schemas and the command's
grammar. To change it, change those, and run ` + "`" + regenerate + "`" + `.

A field in **bold** is required. A heading such as ` + "`tool(steps).steps(http)`" + ` reads: in a tool of type steps, a step of type http.
A shape that several fields share is listed once. A *duration* is written as 500ms, 15s or 2m, or as a number of seconds.
The *name of* a definition may be pinned, as in name@3; where several kinds fit, any but the first is written KIND/NAME.

`
)

func TestDocsReferenceIsCurrent(t *testing.T) {
	want := preface + kindsReference() + commandsReference()
	if *writeReference { // not in parallel, so that the other tests read the new page
		if err := os.WriteFile(referencePath, []byte(want), 0o644); err != nil {
			t.Fatal(err)
		}
	}
	if got, err := os.ReadFile(referencePath); err != nil || string(got) != want {
		t.Errorf("docs/reference.md is stale; run: %s", regenerate)
	}
}

// shape is an object with named fields, or a union of such objects.
type shape struct {
	name   string
	schema *schema.Schema
	// union is the one that it is a variant of, and shared are the fields which that lists for it.
	union  string
	shared []string
}

// shapes lists each shape once. It goes breadth first, so a shape is named after the shortest way to it.
type shapes struct {
	queue []shape
	names map[string]string // by content
}

func kindsReference() string {
	kinds, all, sections := app.Kinds(), &shapes{names: map[string]string{}}, map[string]string{}
	defs, names := kinds.Schema().Defs, slices.Sorted(slices.Values(kinds.Names()))
	var index []string
	for _, kind := range names {
		index = append(index, link(kind, all.name(shape{name: kind, schema: defs[kind]})))
	}
	for i := 0; i < len(all.queue); i++ {
		next := all.queue[i]
		sections[next.name] = all.section(next)
	}
	text := "Kinds: " + strings.Join(index, ", ") + ".\n"
	for _, name := range slices.Sorted(maps.Keys(sections)) {
		level := "###"
		if slices.Contains(names, name) {
			level = "##"
		}
		text += fmt.Sprintf("\n%s %s\n%s", level, name, sections[name])
	}
	return text
}

// name returns the heading of a shape, and queues it if it is new.
func (all *shapes) name(s shape) string {
	content := asJSON([]any{s.schema.Properties, s.schema.Required, s.schema.AllOf})
	if all.names[content] == "" {
		all.names[content], all.queue = s.name, append(all.queue, s)
	}
	return all.names[content]
}

func (all *shapes) section(s shape) (text string) {
	if s.schema.AllOf != nil && s.schema.AllOf[0].If != nil {
		return all.unionSection(s)
	}
	if s.union != "" {
		text = "\n" + escape(s.schema.Description)
		if len(s.shared) > 1 {
			text += " It also has the fields of " + link(s.union, s.union) + "."
		}
		text += "\n"
	}
	return text + all.fields(s.name, s.schema, func(field string) bool { return !slices.Contains(s.shared, field) })
}

// unionSection lists the variants, and the fields that are alike in them all.
func (all *shapes) unionSection(s shape) string {
	first := s.schema.AllOf[0]
	key := slices.Collect(maps.Keys(first.If.Properties))[0]
	shared := slices.DeleteFunc(slices.Collect(maps.Keys(first.Then.Properties)), func(field string) bool {
		return field != key && slices.ContainsFunc(s.schema.AllOf, func(v *schema.Schema) bool {
			return asJSON(v.Then.Properties[field]) != asJSON(first.Then.Properties[field]) ||
				slices.Contains(v.Then.Required, field) != slices.Contains(first.Then.Required, field)
		})
	})
	var variants []string
	queued := len(all.queue)
	for _, v := range s.schema.AllOf {
		value := fmt.Sprint(*v.If.Properties[key].Const)
		variants = append(variants, link(value, all.name(shape{s.name + "(" + value + ")", v.Then, s.name, shared})))
	}
	text := fmt.Sprintf("\nIts `%s` is one of: %s.", key, strings.Join(variants, ", "))
	if value := s.schema.Properties[key].Default; value != nil {
		text += " The default is " + literal(value) + "."
	}
	if len(all.queue) == queued { // another union has listed them all
		return text + "\n"
	}
	return text + "\n" + all.fields(s.name, first.Then, func(field string) bool { return field != key && slices.Contains(shared, field) })
}

func (all *shapes) fields(at string, s *schema.Schema, wanted func(string) bool) string {
	var rows [][]string
	order := slices.Concat(s.PropertyOrder, slices.Sorted(maps.Keys(s.Properties)))
	for i, name := range order {
		field, label := s.Properties[name], "`"+name+"`"
		if field == nil || !wanted(name) || slices.Index(order, name) < i {
			continue
		}
		if slices.Contains(s.Required, name) {
			label = "**" + label + "**"
		}
		rows = append(rows, []string{label, all.takes(at+"."+name, field), literal(field.Default), escape(field.Description)})
	}
	return table("Field | Takes | Default |", rows)
}

// takes says what values fit s.
func (all *shapes) takes(at string, s *schema.Schema) string {
	var forms []string
	kinds, _ := s.Extra["x-kinds"].([]string)
	switch {
	case s.Const != nil:
		return literal(*s.Const)
	case s.Enum != nil:
		for _, value := range s.Enum {
			forms = append(forms, literal(value))
		}
		return strings.Join(forms, ", ")
	case s.AnyOf != nil:
		for _, form := range s.AnyOf {
			forms = append(forms, all.takes(at, form))
		}
		return strings.Join(forms, "; or ")
	case len(kinds) > 0:
		return "name of " + strings.Join(kinds, ", ")
	case s.Pattern == schema.For[schema.Duration]().Pattern:
		return "duration"
	case s.Properties["minLength"] != nil: // JSON Schema's own keywords
		return "[JSON Schema](tools.md#inputs)"
	case len(s.Properties) > 0:
		return link("object", all.name(shape{name: at, schema: s}))
	case s.Items != nil:
		return "list" + bounds(s.MinItems, s.MaxItems, "") + ": " + all.takes(at, s.Items)
	case s.AdditionalProperties != nil && s.AdditionalProperties.Not == nil:
		return "map: " + all.takes(at, s.AdditionalProperties)
	}
	return cmp.Or(s.Type, strings.Join(s.Types, " or "), "any") + bounds(s.Minimum, s.Maximum, "") + bounds(nil, s.MaxLength, " characters")
}

func bounds[N int | float64](least, most *N, unit string) string {
	number := func(n *N) string { return strconv.FormatFloat(float64(*n), 'f', -1, 64) }
	switch {
	case least != nil && most != nil:
		return " (" + number(least) + " to " + number(most) + unit + ")"
	case least != nil:
		return " (at least " + number(least) + unit + ")"
	case most != nil:
		return " (at most " + number(most) + unit + ")"
	}
	return ""
}

func commandsReference() string {
	root := cli.Parser().Model
	var text string
	var remote []*kong.Flag
	for _, command := range root.Leaves(true) {
		var rows [][]string
		var flags []*kong.Flag
		var note string
		for _, arg := range command.Positional {
			rows = append(rows, []string{"`" + arg.Summary() + "`", literal(arg.Default), escape(arg.Help)})
		}
		for _, f := range slices.Concat(command.AllFlags(true)[1:]...) { // the first is only --help
			if f.Group == nil || f.Group.Key != "Server" {
				flags = append(flags, f)
				continue
			}
			note = " It takes the [server's flags](#commands)."
			if !slices.ContainsFunc(remote, func(r *kong.Flag) bool { return r.Name == f.Name }) {
				remote = append(remote, f)
			}
		}
		if command.Parent.DefaultCmd == command {
			note += " It is the default of `" + command.Parent.FullPath() + "`."
		}
		text += fmt.Sprintf("\n### %s\n\n%s%s\n%s", command.FullPath(), escape(command.Help), note, table("Argument | Default |", append(rows, flagRows(flags)...)))
	}
	return "\n## Commands\n\nEvery flag has a twin in the environment: `--allow-net` is `BEADLE_ALLOW_NET`. " +
		"The commands that call a server find it by these flags:\n" + table("Flag | Default |", flagRows(remote)) + text
}

func flagRows(flags []*kong.Flag) (rows [][]string) {
	for _, f := range flags {
		label := "--" + f.Name
		if !f.IsBool() {
			label += " " + cmp.Or(f.PlaceHolder, strings.ToUpper(f.Name))
		}
		if f.Short != 0 {
			label = fmt.Sprintf("-%c, %s", f.Short, label)
		}
		if label = "`" + label + "`"; f.Required {
			label = "**" + label + "**"
		}
		if f.IsCumulative() {
			label += ", repeatable"
		}
		rows = append(rows, []string{label, literal(f.Default), escape(f.Help)})
	}
	return rows
}

func table(head string, rows [][]string) string {
	if rows == nil {
		return ""
	}
	text := "\n| " + head + " |\n" + strings.Repeat("|---", len(rows[0])) + "|\n"
	for _, row := range rows {
		for _, cell := range row {
			text += "| " + strings.ReplaceAll(cell, "|", `\|`) + " "
		}
		text += "|\n"
	}
	return text
}

func link(words, heading string) string { return "[" + words + "](#" + apptest.Anchor(heading) + ")" }

// escape keeps a description from being read as Markdown.
var escape = strings.NewReplacer(`\`, `\\`, "*", `\*`, "<", `\<`, "](", `]\(`, "\n", " ").Replace

// literal shows a value as YAML or a shell would have it.
func literal(value any) string {
	text, isText := value.(string)
	if !isText {
		text = asJSON(value)
		if plain, err := strconv.Unquote(text); err == nil && strings.TrimSpace(plain) == plain && !strings.Contains(plain, "\n") {
			text = plain
		}
	}
	if text == "" || text == "null" && !isText {
		return ""
	}
	return "`" + text + "`"
}

func asJSON(value any) string {
	text, err := json.Marshal(value)
	if err != nil {
		panic(err)
	}
	return string(text)
}

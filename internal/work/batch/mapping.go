package batch

import (
	"cmp"
	"encoding/json"
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/tidwall/gjson"

	"beadle/internal/contracts/document"
	"beadle/internal/contracts/tool"
	"beadle/internal/ground/definition"
	"beadle/internal/ground/fault"
	"beadle/internal/ground/schema"
	"beadle/internal/ground/template"
)

const flowKind, promptKind = "flow", "prompt"

// The forms that a row's input takes.
const (
	asArguments = "arguments" // the fields
	asObject    = "object"    // the fields, which are variables too
	asText      = "text"      // the template; the fields are variables
)

// mapping turns a row into a run's input and variables.
type mapping struct {
	Columns columns
	Form    string
	Fields  []field
	// Template has {{item.N}} for the cell in column N.
	Template string
	// Shared are the variables that are the same for every row.
	Shared  schema.Map[json.RawMessage]
	Decimal string
}

func newMapping(c *definition.Catalog, target *definition.Definition, t document.Table, o Options) (m mapping, err error) {
	m = mapping{Columns: t.Columns, Form: asArguments, Decimal: o.Decimal}
	for _, name := range slices.Sorted(maps.Keys(o.Variables)) {
		m.Shared.Add(name, o.Variables[name])
	}
	switch {
	case o.Decimal != "" && o.Decimal != point && o.Decimal != comma:
		err = fault.New(fault.Invalid, "decimal must be %s or %s", point, comma)
	case target.Kind == tool.Kind:
		err = m.mapArguments(target, fieldsOf(target.Spec.(tool.Tool).Settings().Signature()), o)
	default:
		if err = m.mapVariables(c, target, o); err == nil {
			err = m.mapInput(target, o.Input)
		}
	}
	for i, f := range m.Fields {
		m.Fields[i].Commas = f.numeric() && slices.ContainsFunc(t.Rows, func(row []string) bool { return strings.Contains(row[f.Column], ",") })
	}
	return m, err
}

func (m *mapping) mapArguments(target *definition.Definition, inputs []field, o Options) error {
	if o.Input != "" {
		return fault.New(fault.Invalid, "input: a tool takes its inputs from the columns; choose those with map, or --map")
	}
	var known []string
	for _, f := range inputs {
		if known = append(known, f.Name); o.Variables[f.Name] != nil {
			return fault.New(fault.Invalid, "variables: %s is an input of %s, and so must come from a column", f.Name, target.Latest())
		}
	}
	for name := range o.Map {
		if !slices.Contains(known, name) {
			return fault.New(fault.Invalid, "map: %s has no input %.60q%s", target.Latest(), name, schema.Suggest(name, known))
		}
	}
	err := m.match(target, "input", inputs, o.Map)
	if err == nil && m.Fields == nil && inputs != nil {
		return fault.New(fault.Invalid, "no column is named as an input of %s (%.400s), so every row would do the same; "+
			"rename the columns, or use --map", target.Latest(), strings.Join(known, ", "))
	}
	return err
}

// match gives each wanted field its column, and leaves out those that can do without.
func (m *mapping) match(target *definition.Definition, what string, wanted []field, chosen map[string]string) (err error) {
	for _, f := range wanted {
		if column, ok := chosen[f.Name]; ok {
			f.Column, err = m.Columns.need("map", column)
		} else {
			f.Column, err = m.Columns.find(f.Name)
		}
		switch {
		case err != nil:
			return err
		case f.Column >= 0:
			m.Fields = append(m.Fields, f)
		case f.Required || f.expected:
			return fault.New(fault.Invalid, "%s needs the %s %s, and no column has that name; rename one, or use --map %[3]s=COLUMN%s",
				target.Latest(), what, f.Name, schema.Suggest(f.Name, m.Columns))
		}
	}
	return nil
}

// mapVariables makes a variable of each column, spelt as the definitions spell it if they use it.
func (m *mapping) mapVariables(c *definition.Catalog, target *definition.Definition, o Options) error {
	var (
		wanted   []field
		declared tool.Common
	)
	if spec, ok := target.Spec.(interface{ Inputs() tool.Inputs }); ok {
		declared.Derives(spec.Inputs())
		wanted = fieldsOf(declared.Signature())
	}
	want := func(name string, expected bool) {
		if !slices.ContainsFunc(wanted, func(f field) bool { return f.Name == name }) {
			wanted = append(wanted, field{Name: name, expected: expected})
		}
	}
	for _, name := range slices.Sorted(maps.Keys(o.Map)) {
		want(name, false)
	}
	isFlow := target.Kind == flowKind
	for _, def := range c.Reach(target) {
		for _, path := range template.Placeholders(string(def.JSON)) {
			if len(path) > 1 && path[0] == "variables" {
				// A misspelt header would otherwise be paid for on every row. A flow's nodes may set their own.
				want(path[1], def == target && !isFlow && !declares(target, path[1]))
			}
		}
		for _, read := range member.FindAllSubmatch(def.JSON, -1) {
			if isFlow && read[3] == nil {
				want(string(read[2]), false)
			}
		}
	}
	for i, shared := range m.Shared { // which a command line gives as text
		if j := slices.IndexFunc(wanted, func(f field) bool { return f.Name == shared.Key }); j >= 0 && shared.Value[0] == '"' {
			value, err := wanted[j].convert(template.Plain(shared.Value), m.Decimal)
			if err != nil {
				return fault.New(fault.Invalid, "variables: %s %w", shared.Key, err)
			} else if value != nil {
				m.Shared[i].Value = value
			}
		}
	}
	wanted = slices.DeleteFunc(wanted, func(f field) bool { return o.Variables[f.Name] != nil })
	if err := m.match(target, "variable", wanted, o.Map); err != nil {
		return err
	}
	taken := names{}
	for _, shared := range m.Shared {
		if i, _ := m.Columns.find(shared.Key); i >= 0 || o.Map[shared.Key] != "" {
			return fault.New(fault.Invalid, "variables: %.60q is a column too; keep one of the two", shared.Key)
		}
		taken.take(shared.Key)
	}
	used := map[int]bool{}
	for _, f := range m.Fields {
		used[f.Column] = true
		taken.take(f.Name)
	}
	for i, column := range m.Columns {
		if !used[i] {
			m.Fields = append(m.Fields, field{Name: taken.take(cmp.Or(slug(column), "column")), Column: i})
		}
	}
	slices.SortStableFunc(m.Fields, func(a, b field) int { return a.Column - b.Column })
	return nil
}

// member matches a member of the input or the variables, in a template or a condition. The last group tells a method.
var member = regexp.MustCompile(`\b(input|variables)\.([\pL\pN_]+(?:-[\pL_][\pL\pN_]*)*)(\()?`)

// declares holds for bound variables too, which no caller sets.
func declares(target *definition.Definition, name string) bool {
	return gjson.GetBytes(target.JSON, "variables."+name).Exists()
}

// placeholder matches {{COLUMN}}, which the definitions' templates would take for plain text.
var placeholder = regexp.MustCompile(`\{\{[^{}"]+\}\}`)

func cellAt(column int) string { return "{{item." + strconv.Itoa(column) + "}}" }

func (m *mapping) mapInput(target *definition.Definition, input string) (err error) {
	m.Form = asText
	if input != "" {
		m.Template = placeholder.ReplaceAllStringFunc(input, func(written string) string {
			name := strings.TrimPrefix(strings.Trim(written, "{} "), "variables.")
			if _, shared := m.Shared.Get(name); shared {
				return "{{variables." + name + "}}"
			}
			column, failure := m.Columns.need("input", name)
			err = cmp.Or(err, failure)
			return cellAt(column)
		})
		return err
	}
	column, err := m.Columns.find("input")
	paths := template.Placeholders(string(target.JSON))
	uses := func(root string, depth int) bool {
		return slices.ContainsFunc(paths, func(path []string) bool { return path[0] == root && len(path) >= depth })
	}
	switch {
	case err != nil:
	case target.Kind == flowKind && slices.ContainsFunc(member.FindAllSubmatch(target.JSON, -1), m.isColumn):
		m.Form = asObject
	case column >= 0:
		m.Template = cellAt(column)
	case target.Kind == promptKind && uses("variables", 2) && !uses("input", 1): // its text is all that it needs
	case len(m.Columns) == 1:
		m.Template = cellAt(0)
	case target.Kind == flowKind:
		m.Form = asObject
	default:
		return fault.New(fault.Invalid, "the file has several columns, and none is named input; say what to send, as in --input %q",
			"{{"+m.Columns[0]+"}}")
	}
	return err
}

// isColumn reports whether a match of [member] reads a column as a member of the input.
func (m *mapping) isColumn(read [][]byte) bool {
	column, _ := m.Columns.find(string(read[2]))
	return column >= 0 && string(read[1]) == "input" && read[3] == nil
}

// apply returns a row's input and variables. Its error is that row's alone.
func (m *mapping) apply(cells []string) (input, variables json.RawMessage, err error) {
	var fields schema.Map[json.RawMessage]
	for _, f := range m.Fields {
		value, err := f.convert(cells[f.Column], m.Decimal)
		if err != nil {
			return nil, nil, fmt.Errorf("the column %q %w", m.Columns[f.Column], err)
		} else if value != nil {
			fields.Add(f.Name, value)
		}
	}
	if m.Form == asArguments {
		return object(fields), object(m.Shared), nil
	}
	variables = object(slices.Concat(fields, m.Shared))
	if m.Form == asObject {
		return object(fields), variables, nil
	}
	item := template.Values{}
	for i, cell := range cells {
		item[strconv.Itoa(i)] = cell
	}
	return schema.Quote(template.Text(m.Template, template.Values{"item": item, "variables": variables})), variables, nil
}

func object(members schema.Map[json.RawMessage]) json.RawMessage {
	doc, _ := schema.Marshal(members) // made of checked JSON
	return doc
}

package compose

import (
	"bytes"
	"encoding/json"
	"errors"
	"slices"
	"strings"

	"github.com/JohannesKaufmann/html-to-markdown/v2/converter"
	"github.com/JohannesKaufmann/html-to-markdown/v2/plugin/base"
	"github.com/JohannesKaufmann/html-to-markdown/v2/plugin/commonmark"
	"github.com/JohannesKaufmann/html-to-markdown/v2/plugin/strikethrough"
	"github.com/JohannesKaufmann/html-to-markdown/v2/plugin/table"

	"beadle/internal/ground/schema"
	"beadle/internal/ground/webpage"
)

// Markdown is that format.
func Markdown(s Source) ([]byte, error) {
	if !s.isHTML() {
		return []byte(s.Content), nil
	}
	root, err := webpage.Parse(s.Content)
	if err != nil {
		return nil, err
	}
	return converter.NewConverter(converter.WithPlugins(base.NewBasePlugin(), commonmark.NewCommonmarkPlugin(), strikethrough.NewStrikethroughPlugin(),
		table.NewTablePlugin(table.WithHeaderPromotion(true), table.WithNewlineBehavior(table.NewlineBehaviorPreserve)))).ConvertNode(root)
}

// Plain is the format of text. Markdown reads well as it is, and might be something else that only looks like it.
func Plain(s Source) ([]byte, error) {
	if !s.isHTML() {
		return []byte(s.Content), nil
	}
	s.Load = nil
	blocks, err := s.Blocks()
	var text bytes.Buffer
	for i, b := range blocks {
		if i > 0 && (b.Item == nil || blocks[i-1].Item == nil) {
			text.WriteByte('\n')
		}
		text.WriteString(b.plain() + "\n")
	}
	return text.Bytes(), err
}

func (b Block) plain() string {
	var lines []string
	for _, row := range b.Rows {
		lines = append(lines, strings.Join(texts(row), "\t"))
	}
	switch {
	case b.Kind == Table:
		return strings.Join(lines, "\n")
	case b.Kind == Rule:
		return "----"
	case b.Item != nil:
		return strings.Repeat("  ", b.Depth-1) + b.Item.Marker() + " " + b.Text.String()
	}
	return b.Text.String()
}

func texts(row []Cell) []string {
	cells := make([]string, len(row))
	for i, cell := range row {
		cells[i] = cell.Text.String()
	}
	return cells
}

// JSON is that format. It takes JSON as it is, or makes a list of a table's rows.
func JSON(s Source) ([]byte, error) {
	var doc json.RawMessage
	invalid := json.Unmarshal([]byte(s.unfenced()), &doc)
	if invalid == nil {
		return []byte(s.unfenced()), nil
	}
	tables, err := s.tables()
	if err != nil {
		return nil, err
	} else if len(tables) != 1 {
		return nil, errors.New("the content must be JSON or one table: " + invalid.Error())
	}
	names, rows := texts(tables[0].Rows[0]), []schema.Map[string]{}
	if len(slices.Compact(slices.Sorted(slices.Values(names)))) < len(names) {
		return nil, errors.New("two of the table's columns have the same heading; give each its own")
	}
	for _, row := range tables[0].Rows[1:] {
		var object schema.Map[string]
		for i, cell := range texts(row) {
			object.Add(names[i], cell)
		}
		rows = append(rows, object)
	}
	doc, _ = schema.Marshal(rows) // only text
	var indented bytes.Buffer
	err = json.Indent(&indented, doc, "", "  ")
	return indented.Bytes(), err
}

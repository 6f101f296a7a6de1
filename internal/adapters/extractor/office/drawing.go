package office

import (
	"bytes"
	"cmp"
	"maps"
	"net/http"
	"slices"
	"strconv"
	"strings"

	"beadle/internal/contracts/document"
)

// graphic returns what a chart or a diagram says.
func (a *archive) graphic(data *node, l links) string {
	var lines []string
	for _, point := range a.tree(l.of(data.at("relIds"), "dm")).all("pt") {
		if text := point.at("t").joined("t", ""); text != "" {
			lines = append(lines, "- "+text)
		}
	}
	return document.Blocks(a.chart(a.tree(l.of(data.at("chart"), "id")).at("chart")), strings.Join(lines, "\n"))
}

// chart returns the values that a chart was last drawn from, as a table with a column for each series.
func (a *archive) chart(c *node) string {
	if c == nil {
		return ""
	}
	all := c.all("ser")
	all = all[:min(len(all), 255)] // Office's own limit
	points := map[int]bool{}
	for _, point := range c.all("pt") {
		points[point.number("idx")] = true
	}
	if !a.roomFor(len(points) * (len(all) + 1)) {
		return ""
	}
	header, byIndex := []string{"Category"}, map[int][]string{}
	put := func(column int, values *node) {
		format := parseFormat(values.joined("formatCode", ""))
		for _, point := range cmp.Or(values.at("multiLvlStrRef", "multiLvlStrCache", "lvl"), values).all("pt") {
			i, text := point.number("idx"), point.at("v").value()
			if byIndex[i] == nil {
				byIndex[i] = make([]string, len(all)+1)
			}
			if value, err := strconv.ParseFloat(text, 64); err == nil && values.at("numRef") != nil {
				text = format.show(value, false)
			}
			byIndex[i][column] = text
		}
	}
	for i, series := range all {
		header = append(header, cmp.Or(series.at("tx").joined("v", " "), "Series "+strconv.Itoa(i+1)))
		put(0, cmp.Or(series.at("cat"), series.at("xVal")))
		put(i+1, cmp.Or(series.at("val"), series.at("yVal")))
	}
	rows := [][]string{header}
	for _, i := range slices.Sorted(maps.Keys(byIndex)) {
		rows = append(rows, byIndex[i])
	}
	return document.Blocks(strings.TrimSuffix("Chart: "+document.OneLine(c.at("title").joined("t", "")), ": "), document.Grid(rows))
}

// described returns the text that an author gave in place of a picture.
func described(properties *node) string {
	if text := document.OneLine(properties.attr("descr")); text != "" {
		return "[Image: " + text + "]"
	}
	return ""
}

// scan reads the pictures of a document or a slide, if it has no text of its own or OCR is forced.
func (a *archive) scan(f *document.File, pictures []string, hasText bool) string {
	if hasText && f.OCR.When != document.Always {
		return ""
	}
	var texts []string
	for _, name := range pictures {
		if a.parts[strings.ToLower(name)] == nil { // it is only linked to
			continue
		}
		data := a.bytes(name)
		if a.err != nil || !strings.HasPrefix(http.DetectContentType(data), "image/") && !bytes.HasPrefix(data, []byte("II*")) {
			continue
		}
		var unreadable error
		text, err := f.Scan(a.ctx, 0, func(side int) (mediaType string, image []byte, _ error) {
			mediaType, image, unreadable = document.Picture(data)(side)
			return mediaType, image, unreadable
		})
		if unreadable != nil {
			f.Warnf("%s was not read: %v", name, unreadable)
			continue
		}
		texts, a.err = append(texts, text), err
	}
	return document.Blocks(texts...)
}

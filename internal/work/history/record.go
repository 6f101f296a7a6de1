package history

import (
	"encoding/json"
	"slices"
	"strings"

	"github.com/tidwall/gjson"

	"beadle/internal/contracts/run"
	"beadle/internal/ground/excerpt"
	"beadle/internal/ground/schema"
	"beadle/internal/ground/template"
)

// RunRecord is a run, with what it was asked as the trace shows that.
type RunRecord struct {
	run.Run
	Input    json.RawMessage `json:"input" doc:"Null if there was none, or if hide_content withholds it."`
	Files    []Attachment    `json:"files,omitempty"`
	Test     bool            `json:"test" doc:"It was started as a test."`
	Draft    bool            `json:"draft" doc:"It ran a source that was not published."`
	Via      string          `json:"via" doc:"The door that it came through, such as api, hook or schedule."`
	Caller   string          `json:"caller" doc:"The member or key that started it."`
	Abridged bool            `json:"abridged,omitzero" doc:"A list has left out its citations or output files, or cut a long value to the start of its text."`
}

// Attachment is a file that came with a run's input.
type Attachment struct {
	Name   string `json:"name"`
	Type   string `json:"type"`
	Size   int64  `json:"size"`
	Spoken bool   `json:"spoken,omitzero" doc:"It is a voice message."`
}

func (s stored) record() (r RunRecord, err error) {
	if r.Run, err = run.Describe(s.Run, s.end); err != nil {
		return r, err
	}
	start, _ := run.Shown(s.start) // a damaged request has failed its run, whose error says so
	r.Input, r.Test, r.Withheld = json.RawMessage("null"), s.Test, r.Withheld || start.Withheld
	// Masking may have turned a number into text, so the request is not decoded as its type.
	gjson.ParseBytes(start.Input).ForEach(func(key, value gjson.Result) bool {
		switch key.Str {
		case "input":
			r.Input = json.RawMessage(value.Raw)
		case "via":
			r.Via = value.Str
		case "caller":
			r.Caller = value.Str
		case "source":
			r.Draft = value.String() != ""
		case "files":
			for _, file := range value.Array() {
				if !file.Get("of").Exists() { // which came with an earlier message
					r.Files = append(r.Files, Attachment{file.Get("name").Str, file.Get("type").Str, file.Get("size").Int(), file.Get("spoken").Bool()})
				}
			}
		}
		return true
	})
	return r, nil
}

// holds reports whether a run has the text, which must be in lower case.
func (r *RunRecord) holds(text string) bool {
	return text == "" || slices.ContainsFunc([]string{r.ID, template.Plain(r.Input), template.Plain(r.Output), r.Error},
		func(field string) bool { return strings.Contains(strings.ToLower(field), text) })
}

// The most that a list gives of a value, in bytes, and of a run's files.
const (
	listedText  = 1000
	listedFiles = 10
)

func (r *RunRecord) abridge() {
	short := func(text string) string {
		r.Abridged = r.Abridged || len(text) > listedText
		return excerpt.Of(text, listedText)
	}
	r.Abridged = r.Citations != nil || r.Made != nil || len(r.Files) > listedFiles
	r.Citations, r.Made, r.Error, r.Files = nil, nil, short(r.Error), slices.Clone(r.Files[:min(len(r.Files), listedFiles)])
	for i, file := range r.Files {
		r.Files[i].Name, r.Files[i].Type = short(file.Name), short(file.Type)
	}
	r.Via, r.Caller = strings.Clone(r.Via), strings.Clone(r.Caller) // which would keep the whole request in memory
	for _, value := range []*json.RawMessage{&r.Input, &r.Output} {
		if len(*value) <= listedText {
			continue
		} else if text := template.Plain(*value); len(text) > listedText {
			*value = schema.Quote(short(text))
		}
	}
}

package hook

import (
	"bytes"
	"encoding/json"
	"errors"
	"maps"
	"mime"
	"mime/multipart"
	"net/http"
	"net/url"
	"slices"
	"strings"
	"unicode/utf8"

	jsonv2 "github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"beadle/internal/contracts/run"
	"beadle/internal/doors/respond"
	"beadle/internal/ground/fault"
	"beadle/internal/ground/schema"
)

// body is what was sent, whatever its format.
type body struct {
	// doc is JSON as it came, a form's fields as an object, or any other text as a string.
	doc   json.RawMessage
	form  bool
	files []run.File // a multipart form's
}

// halfPairs lets through half a surrogate pair, left by a sender that cut a text.
var halfPairs = jsontext.AllowInvalidUTF8(true)

var errNotUTF8 = errors.New("its text is not UTF-8")

func parse(contentType string, raw []byte) (b body, err error) {
	mediaType, parameters, _ := mime.ParseMediaType(contentType) // without one, it is JSON
	text := bytes.TrimPrefix(raw, []byte("\ufeff"))
	trimmed := bytes.TrimSpace(text)
	// curl -d says that it sends a form, and a browser's fetch that it sends text.
	braced := len(trimmed) > 0 && (trimmed[0] == '{' || trimmed[0] == '[')
	format := "JSON"
	switch {
	case mediaType == "multipart/form-data":
		format = "multipart"
		b, err = parseMultipart(raw, parameters["boundary"])
	case !utf8.Valid(text):
		err = errNotUTF8
	case len(trimmed) == 0:
	case mediaType == "application/x-www-form-urlencoded" && !braced:
		format = "form data"
		var fields url.Values
		if fields, err = url.ParseQuery(string(trimmed)); err == nil {
			b, err = formOf(fields)
		}
	case (strings.HasPrefix(mediaType, "text/") || strings.HasSuffix(mediaType, "xml")) && (!braced || !json.Valid(trimmed)):
		b.doc = schema.Quote(string(text))
	case respond.CheckValues(trimmed) != nil:
		return b, respond.ErrTooManyValues
	default:
		err = jsonv2.Unmarshal(trimmed, (*jsontext.Value)(&b.doc), halfPairs)
	}
	if fault.KindOf(err) == fault.TooLarge {
		return b, err
	} else if syntax, ok := errors.AsType[*jsontext.SyntacticError](err); ok {
		err = errors.New(strings.TrimPrefix(syntax.Error(), "jsontext: "))
	}
	if err != nil {
		return b, respond.Fail(http.StatusBadRequest, "the body is not valid "+format+" ("+err.Error()+"); correct it and send it again")
	}
	return b, nil
}

const maxParts = 1000

func parseMultipart(raw []byte, boundary string) (body, error) {
	var files []run.File
	fields := url.Values{}
	err := respond.EachPart(multipart.NewReader(bytes.NewReader(raw), boundary), maxParts, func(part *multipart.Part, data []byte) error {
		if part.FileName() == "" {
			fields.Add(part.FormName(), string(data))
		} else {
			files = append(files, run.File{Name: part.FileName(), Type: part.Header.Get("Content-Type"), Data: data})
		}
		return nil
	})
	if err != nil {
		return body{}, err
	}
	b, err := formOf(fields)
	b.files = files
	return b, err
}

func formOf(fields url.Values) (body, error) {
	for _, values := range fields {
		if !utf8.ValidString(strings.Join(values, " ")) {
			return body{}, errNotUTF8
		}
	}
	return body{doc: objectOf(fields), form: true}, nil
}

// objectOf returns fields as JSON. One that is repeated becomes a list.
func objectOf(fields map[string][]string) json.RawMessage {
	object := make(schema.Map[any], 0, len(fields))
	for _, name := range slices.Sorted(maps.Keys(fields)) {
		if values := fields[name]; len(values) == 1 {
			object.Add(name, values[0])
		} else {
			object.Add(name, values)
		}
	}
	doc, _ := schema.Marshal(object) // only text
	return doc
}

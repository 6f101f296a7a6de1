package modeltest

import (
	"encoding/base64"
	"encoding/json"
	"strings"
	"testing"

	"github.com/tidwall/gjson"

	"beadle/internal/contracts/model"
)

// Number returns the number that v holds, or nil if it is absent.
func Number(v gjson.Result) *float64 {
	if !v.Exists() {
		return nil
	}
	return &v.Num
}

// Function reads a tool whose schema is in the named field.
func Function(f gjson.Result, schema string) model.Function {
	return model.Function{Name: f.Get("name").Str, Description: f.Get("description").Str, Parameters: json.RawMessage(f.Get(schema).Raw)}
}

// Image decodes an image.
func Image(t testing.TB, kind, encoded string) model.Image {
	t.Helper()
	data, err := base64.StdEncoding.DecodeString(encoded)
	if err != nil {
		t.Errorf("the image is not in base64: %v", err)
	}
	return model.Image{Type: kind, Data: data}
}

// Content reads content as OpenAI's dialects write it: a string, or parts with an image's data
// address at imagePath.
func Content(t testing.TB, content gjson.Result, imagePath string) (text string, images []model.Image) {
	t.Helper()
	if !content.IsArray() {
		return content.Str, nil
	}
	for _, p := range content.Array() {
		if kind, data, ok := strings.Cut(strings.TrimPrefix(p.Get(imagePath).Str, "data:"), ";base64,"); ok {
			images = append(images, Image(t, kind, data))
		}
	}
	return Joined(content.Array(), "text"), images
}

// CheckClosed fails t unless schema is one to which OpenAI and Anthropic can hold a model.
func CheckClosed(t testing.TB, schema gjson.Result, allRequired bool) {
	t.Helper()
	var check func(s gjson.Result)
	check = func(s gjson.Result) {
		open := s.Get("type").Str == "object" && s.Get("additionalProperties").Type != gjson.False
		optional := len(s.Get("required").Array()) < len(s.Get("properties").Map())
		if open || allRequired && optional || s.Get("type").Exists() == s.Get("anyOf").Exists() {
			t.Errorf("%s would be refused", s.Raw)
		}
		for key, v := range s.ForEach {
			switch key.Str {
			case "items":
				check(v)
			case "properties", "anyOf":
				for _, inner := range v.ForEach {
					check(inner)
				}
			case "type", "description", "enum", "required", "additionalProperties":
			default:
				t.Errorf("%s would be refused for its %s", s.Raw, key.Str)
			}
		}
	}
	if check(schema); schema.Get("type").Str != "object" {
		t.Errorf("%s would be refused for its root", schema.Raw)
	}
}

// Request returns what would be asked to send s, with replies in place of the assistant's messages.
func (s Sent) Request(replies []model.Message) model.Request {
	req := model.Request{
		System: s.System, Tools: s.Tools, ToolChoice: s.ToolChoice, Temperature: s.Temperature, MaxTokens: s.MaxTokens,
	}
	if s.Output != "" {
		req.Output = json.RawMessage(s.Output)
	}
	for _, m := range s.Messages {
		if m.Role == model.Assistant {
			m, replies = replies[0], replies[1:]
		}
		req.Messages = append(req.Messages, m)
	}
	return req
}

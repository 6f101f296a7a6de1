package wire_test

import (
	"strings"
	"testing"

	"github.com/tidwall/gjson"

	"beadle/internal/adapters/model/wire"
)

// holding returns a schema whose one optional property, a, is the given one.
func holding(property string) []byte {
	return []byte(`{"type":"object","properties":{"a":` + property + `},"$defs":{"a.b":{"type":"integer","description":"A count."}}}`)
}

func TestClose(t *testing.T) {
	tests := []struct{ property, want string }{
		{`{"type":"string","format":"date","title":"Day"}`, `{"type":"string","format":"date"}`},
		{`{"type":"integer","description":"Age.","minimum":1}`, `{"type":"integer","description":"Age. (minimum: 1)"}`},
		{`{"$ref":"#/$defs/a.b"}`, `{"type":"integer","description":"A count."}`},
		{`{"allOf":[{"$ref":"#/$defs/a.b"}],"description":"Mine."}`, `{"type":"integer","description":"Mine."}`},
		{`{"oneOf":[{"const":"x"},{"enum":[1,null]}]}`, `{"anyOf":[{"type":"string","enum":["x"]},{"type":["number","null"],"enum":[1,null]}]}`},
		{
			`{"type":"array","items":{"properties":{"z":{"type":"null"},"minimum":{"type":"null"}},"required":["z"]}}`,
			`{"type":"array","items":{"type":"object","properties":{"z":{"type":"null"},"minimum":{"type":"null"}},"required":["z"],"additionalProperties":false}}`,
		},
	}
	for _, tt := range tests {
		c, err := wire.Close(holding(tt.property), false)
		if got := gjson.GetBytes(c.JSON, "properties.a").Raw; err != nil || got != tt.want {
			t.Errorf("%s\n got %s, %v\nwant %s", tt.property, got, err, tt.want)
		}
	}
}

func TestCloseMakesOptionalNullable(t *testing.T) {
	for property, want := range map[string]string{
		`{"type":"string"}`:                       `{"anyOf":[{"type":"string"},{"type":"null"}]}`,
		`{"type":["string","null"]}`:              `{"type":["string","null"]}`,
		`{"type":["string","null"],"enum":["x"]}`: `{"anyOf":[{"type":["string","null"],"enum":["x"]},{"type":"null"}]}`,
	} {
		c, err := wire.Close(holding(property), true)
		if got := gjson.GetBytes(c.JSON, "[required.0,properties.a]").Raw; err != nil || got != `["a",`+want+`]` {
			t.Errorf("%s: got %s, %v", property, got, err)
		}
	}
}

func TestCloseSaysWhyNot(t *testing.T) {
	for property, why := range map[string]string{
		`true`: "any type", `{"type":"array"}`: "any type", `{"$ref":"http://elsewhere.test/a"}`: "any type",
		`{"$ref":"#"}`: "recursive", `{"enum":[{}]}`: "not simple", `{"allOf":[{},{}]}`: "joins",
		`{"type":"object"}`: "not all listed", `{"type":"object","properties":{}}`: "not all listed",
		`{"properties":{"b":{"type":"null"}},"additionalProperties":true}`: "not all listed",
		`{"properties":{"b":{"type":"null"}},"required":["c"]}`:            "does not list",
	} {
		if _, err := wire.Close(holding(property), false); err == nil || !strings.Contains(err.Error(), why) {
			t.Errorf("%s: got %v, want %q", property, err, why)
		}
	}
}

package openaichat

import (
	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"beadle/internal/adapters/model/wire"
	"beadle/internal/contracts/model"
)

// body is a message's content: a string, which every server takes, unless it has images.
type body model.Message

type part struct {
	Type  string `json:"type"`
	Text  string `json:"text,omitzero"`
	Image struct {
		URL string `json:"url"`
	} `json:"image_url,omitzero"`
}

// MarshalJSONTo implements [json.MarshalerTo].
func (b *body) MarshalJSONTo(enc *jsontext.Encoder) error {
	if len(b.Images) == 0 {
		return enc.WriteToken(jsontext.String(b.Text))
	}
	var parts []part
	for _, image := range b.Images {
		p := part{Type: "image_url"}
		p.Image.URL = wire.DataURL(image)
		parts = append(parts, p)
	}
	if b.Text != "" {
		parts = append(parts, part{Type: "text", Text: b.Text})
	}
	return json.MarshalEncode(enc, parts)
}

package gemini

import (
	"cmp"
	"slices"

	"github.com/go-json-experiment/json/jsontext"

	"beadle/internal/adapters/model/wire"
	"beadle/internal/contracts/model"
)

// unsigned is Google's stand-in for the signature on a call that another model wrote.
const unsigned = "skip_thought_signature_validator"

type content struct {
	Role  string `json:"role,omitzero"`
	Parts []part `json:"parts"`
}

type part struct {
	Text      *string `json:"text,omitzero"`
	Thought   bool    `json:"thought,omitzero"`
	Image     *image  `json:"inlineData,omitzero"`
	Call      *call   `json:"functionCall,omitzero"`
	Result    *result `json:"functionResponse,omitzero"`
	Signature string  `json:"thoughtSignature,omitzero"`
}

type image struct {
	Type string `json:"mimeType"`
	Data []byte `json:"data"`
}

type call struct {
	ID   string         `json:"id,omitzero"`
	Name string         `json:"name"`
	Args jsontext.Value `json:"args"`
}

type result struct {
	ID       string `json:"id,omitzero"`
	Name     string `json:"name"`
	Response struct {
		Output string `json:"output,omitzero"`
		Error  string `json:"error,omitzero"`
	} `json:"response"`
}

// native is the Data of a [model.Native]. Threads store it, so its fields are never renamed.
type native struct {
	// Signature came with the text or the thoughts.
	Signature string `json:"signature,omitzero"`
	// Calls are in the order of the message's.
	Calls []nativeCall `json:"calls,omitzero"`
}

type nativeCall struct {
	// ID is set only if the model gave one, since some that give none refuse them.
	ID        string `json:"id,omitzero"`
	Signature string `json:"signature,omitzero"`
}

// An asked is a call that awaits its result.
type asked struct {
	id   string // Beadle's
	call *call
}

func newContents(messages []model.Message, f family, origin string) []content {
	turns := wire.Turns(wire.Rules{Origin: origin, Picky: true}.Mend(messages))
	contents := make([]content, 0, len(turns))
	var waiting []asked
	add := func(role string, parts []part) {
		if len(parts) > 0 {
			contents = append(contents, content{role, parts})
		}
	}
	for _, turn := range turns {
		if turn.Assistant {
			var parts []part
			parts, waiting = modelParts(turn.Messages, f)
			add("model", parts)
			continue
		}
		// Results may not share their content with anything else.
		add("user", resultParts(turn.Messages, waiting))
		add("user", userParts(turn.Messages))
	}
	return contents
}

func modelParts(messages []model.Message, f family) (parts []part, waiting []asked) {
	for i := range messages {
		m := &messages[i]
		n := wire.Kept[native](m)
		if m.Text != "" {
			parts, n.Signature = append(parts, part{Text: &m.Text, Signature: n.Signature}), ""
		}
		for j, c := range m.Calls {
			var kept nativeCall
			if j < len(n.Calls) {
				kept = n.Calls[j]
			}
			if j == 0 && kept.Signature == "" { // only a message's first call is signed
				kept.Signature, n.Signature = n.Signature, ""
				if !f.early {
					kept.Signature = cmp.Or(kept.Signature, unsigned)
				}
			}
			sent := &call{ID: kept.ID, Name: declared(c.Name), Args: jsontext.Value(c.Arguments)}
			parts, waiting = append(parts, part{Call: sent, Signature: kept.Signature}), append(waiting, asked{c.ID, sent})
		}
		if n.Signature != "" {
			parts = append(parts, part{Text: new(""), Signature: n.Signature})
		}
	}
	return parts, waiting
}

// resultParts answers the calls in their own order, which without ids is all that tells two calls
// of one tool apart.
func resultParts(messages []model.Message, waiting []asked) (parts []part) {
	for _, w := range waiting {
		r := &result{ID: w.call.ID, Name: w.call.Name}
		switch i := slices.IndexFunc(messages, func(m model.Message) bool { return m.CallID == w.id }); {
		case i < 0:
			r.Response.Error = "(no result)"
		case messages[i].Failed:
			r.Response.Error = messages[i].Text
		default:
			r.Response.Output = messages[i].Text
		}
		parts = append(parts, part{Result: r})
	}
	return parts
}

func userParts(messages []model.Message) (parts []part) {
	for i := range messages {
		m := &messages[i]
		for _, picture := range m.Images {
			parts = append(parts, part{Image: &image{picture.Type, picture.Data}})
		}
		if m.Role != model.Tool && m.Text != "" {
			parts = append(parts, part{Text: &m.Text})
		}
	}
	return parts
}

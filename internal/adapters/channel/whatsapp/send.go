package whatsapp

import (
	"context"
	"errors"
	"fmt"
	"strings"
	"time"

	"beadle/internal/contracts/channel"
	"beadle/internal/contracts/channel/markup"
	"beadle/internal/ground/pace"
)

type object = map[string]any

var style = markup.Style{
	Limit: 4096, Escape: markup.Plain.Escape, Link: markup.Plain.Link,
	Bold: [2]string{"*", "*"}, Italic: [2]string{"_", "_"}, Struck: [2]string{"~", "~"},
	Code: [2]string{"`", "`"}, Block: [2]string{"```", "```"},
}

const (
	// window is how long after a customer's message anything but a template passes.
	window = 24 * time.Hour
	// maxParameter leaves room for a template's own words, in a body of 1,024 characters.
	maxParameter = 800
)

func digits(text string) bool { return text != "" && strings.Trim(text, "0123456789") == "" }

// Address implements [channel.Sender].
func (*Spec) Address(to string) (channel.Place, error) {
	number := strings.NewReplacer(" ", "", "-", "", "(", "", ")", "").Replace(strings.TrimPrefix(to, "+"))
	if !digits(number) || len(number) > 15 {
		return channel.Place{}, fmt.Errorf("%.80q is not a phone number; write it with its country's code, as in +15550100", to)
	}
	return channel.Place{To: number}, nil
}

// Rates implements [channel.Sender].
func (*Spec) Rates() (each, all pace.Rate) {
	return pace.Rate{Every: 6 * time.Second, Burst: 45}, pace.Rate{Every: time.Second / 80, Burst: 80}
}

// Split implements [channel.Sender].
func (*Spec) Split(l channel.Letter) []channel.Letter { return l.Parts(style.Parts(l.Text)) }

// Send implements [channel.Sender].
func (w *Spec) Send(ctx context.Context, a *channel.Access, l channel.Letter) error {
	send := func(kind string, body object) error {
		message := object{"messaging_product": "whatsapp", "type": kind, kind: body}
		if digits(l.To.To) {
			message["to"] = l.To.To
		} else {
			message["recipient"] = l.To.To
		}
		_, err := w.call(ctx, a, string(w.Number)+"/messages", message)
		return err
	}
	heard, err := l.Heard()
	switch closed := time.Since(heard) > window; {
	case err != nil:
		return err
	case closed && w.Template != nil && l.Files == nil:
		return w.Template.carry(ctx, l.Text, send)
	case closed && !heard.IsZero(): // of a bare address, only WhatsApp knows
		return channel.Refuse("the customer has not written for 24 hours, so WhatsApp passes only text in a template; set the channel's template")
	case l.Files == nil:
		return send("text", object{"body": l.Text, "preview_url": false})
	}
	f := l.Files[0]
	media, err := w.call(ctx, a, string(w.Number)+"/media", channel.Upload{Fields: map[string]string{"messaging_product": "whatsapp", "type": f.Type}, Field: "file", File: f})
	if err != nil {
		return err
	} else if f.Type == "image/png" || f.Type == "image/jpeg" {
		return send("image", object{"id": media.Get("id").Str})
	}
	return send("document", object{"id": media.Get("id").Str, "filename": f.Name})
}

// carry sends a text in as many templates as it takes. Once it has begun, it waits out a pause itself: another
// attempt would start again from the first, and meet the same limit.
func (t *Template) carry(ctx context.Context, text string, send func(kind string, body object) error) error {
	pieces := markup.Plain.Within(maxParameter).Cut(strings.Join(strings.Fields(text), " ")) // a parameter may have no line break
	for i := 0; i < len(pieces); {
		body := object{"type": "body", "parameters": []object{{"type": "text", "text": pieces[i]}}}
		err := send("template", object{"name": t.Name, "language": object{"code": t.Language}, "components": []object{body}})
		if pause, throttled := errors.AsType[channel.Throttled](err); throttled && i > 0 && pace.Sleep(ctx, time.Duration(pause)) == nil {
			continue
		}
		if i++; err != nil {
			return err
		}
	}
	return nil
}

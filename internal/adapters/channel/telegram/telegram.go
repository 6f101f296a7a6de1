// Package telegram is the channel for a Telegram bot.
package telegram

import (
	"context"
	"fmt"
	"strconv"
	"strings"
	"time"

	"github.com/tidwall/gjson"

	"beadle/internal/contracts/channel"
	"beadle/internal/contracts/channel/markup"
	"beadle/internal/ground/definition"
	"beadle/internal/ground/pace"
)

// Spec defines a Telegram channel.
type Spec struct {
	channel.Common
	channel.Groups
	Token         string          `json:"token" form:"credential" doc:"The bot's token, from BotFather."`
	WebhookSecret string          `json:"webhook_secret,omitempty" form:"credential" doc:"With one, Telegram posts messages to the server. Without, the server fetches them, and needs no public address."`
	BaseURL       channel.Service `json:"base_url,omitempty" default:"https://api.telegram.org" doc:"Where the Bot API is."`
}

// Variant is the channel type telegram.
var Variant = definition.Variant{
	Name: "telegram", Doc: "A Telegram bot.",
	New: func() definition.Spec { return &Spec{Common: channel.Defaults(), BaseURL: "https://api.telegram.org"} },
}

// Check implements [definition.Spec].
func (t *Spec) Check(c *definition.Check) {
	t.CheckCommon(c)
	t.BaseURL.Check(c.At("base_url"))
	c.At("token").Credential(t.Token)
	channel.CheckKey(c.At("webhook_secret"), t.WebhookSecret, false)
}

// Test implements [channel.Sender].
func (t *Spec) Test(ctx context.Context, a *channel.Access) (string, error) {
	me, err := t.call(ctx, a, "getMe", struct{}{})
	return "@" + me.Get("username").Str, err
}

type object = map[string]any

// address has the token in its path, which no error may therefore quote.
func (t *Spec) address(ctx context.Context, a *channel.Access, prefix, path string) (string, error) {
	token, err := a.Secret(ctx, t.Token, t.BaseURL.Host())
	return t.BaseURL.At(prefix + "bot" + token + "/" + path), err
}

func (t *Spec) call(ctx context.Context, a *channel.Access, method string, body any) (result gjson.Result, err error) {
	address, err := t.address(ctx, a, "", method)
	if err != nil {
		return result, err
	}
	status, doc, err := a.Do(ctx, channel.Call{URL: address, Body: body})
	answer := gjson.ParseBytes(doc)
	if pause := answer.Get("parameters.retry_after").Int(); pause > 0 {
		err = channel.Throttled(time.Duration(pause) * time.Second)
	} else if err == nil && !answer.Get("ok").Bool() {
		err = channel.Failure(status, "Telegram did not carry out "+method+": "+answer.Get("description").Str)
	}
	return answer.Get("result"), err
}

// Address implements [channel.Sender].
func (*Spec) Address(to string) (channel.Place, error) {
	if _, err := strconv.ParseInt(to, 10, 64); err != nil && !strings.HasPrefix(to, "@") {
		return channel.Place{}, fmt.Errorf("%.80q is not a Telegram chat; write its id, or a public channel's @name", to)
	}
	return channel.Place{To: to}, nil
}

// Rates implements [channel.Sender].
func (*Spec) Rates() (each, all pace.Rate) {
	return pace.Rate{Every: time.Second, Burst: 3}, pace.Rate{Every: time.Second / 30, Burst: 30}
}

// Split implements [channel.Sender].
func (*Spec) Split(l channel.Letter) []channel.Letter {
	return l.Parts(markup.HTML.Within(4096).Parts(l.Text))
}

// Send implements [channel.Sender]. Links get no preview, since Telegram would fetch whatever address a model wrote.
func (t *Spec) Send(ctx context.Context, a *channel.Access, l channel.Letter) (err error) {
	if l.Files != nil {
		fields := map[string]string{"chat_id": l.To.To}
		if l.To.Thread != "" {
			fields["message_thread_id"] = l.To.Thread
		}
		_, err = t.call(ctx, a, "sendDocument", channel.Upload{Fields: fields, Field: "document", File: l.Files[0]})
		return err
	}
	message := object{"chat_id": l.To.To, "text": l.Text, "parse_mode": "HTML", "link_preview_options": object{"is_disabled": true}}
	if chat, err := strconv.ParseInt(l.To.To, 10, 64); err == nil {
		message["chat_id"] = chat
	}
	if topic, err := strconv.ParseInt(l.To.Thread, 10, 64); err == nil {
		message["message_thread_id"] = topic
	}
	if last, err := strconv.ParseInt(l.To.Last, 10, 64); err == nil {
		message["reply_parameters"] = object{"message_id": last, "allow_sending_without_reply": true}
	}
	_, err = t.call(ctx, a, "sendMessage", message)
	return err
}

package telegram

import (
	"cmp"
	"context"
	"errors"
	"net/http"
	"strings"
	"time"

	"github.com/tidwall/gjson"

	"beadle/internal/contracts/channel"
	"beadle/internal/ground/secret"
)

// MaxEvent implements [channel.Receiver].
func (*Spec) MaxEvent() int64 { return 1 << 20 }

// Receive implements [channel.Receiver].
func (t *Spec) Receive(ctx context.Context, a *channel.Access, r *http.Request, body []byte) (channel.Event, error) {
	key, err := a.Key(ctx, t.WebhookSecret)
	if err == nil && !secret.Same(r.Header.Get("X-Telegram-Bot-Api-Secret-Token"), key) {
		err = channel.Unverified("X-Telegram-Bot-Api-Secret-Token is missing or wrong; it must hold the channel's webhook_secret")
	}
	if err != nil {
		return channel.Event{}, err
	}
	bot, err := t.bot(ctx, a)
	return t.eventIn(bot, gjson.ParseBytes(body)), err
}

// bot returns the bot's id, with which its token begins. Each bot numbers its messages in a chat from 1.
func (t *Spec) bot(ctx context.Context, a *channel.Access) (string, error) {
	token, err := a.Key(ctx, t.Token)
	return token[:max(strings.IndexByte(token, ':'), 0)], err
}

// Polls implements [channel.Poller]. With a webhook, polling only registers that.
func (*Spec) Polls() bool { return true }

const (
	// longPoll is how long Telegram holds a request for updates when it has none.
	longPoll = 50 * time.Second
	// leastPoll keeps a server that does not hold it from being asked without pause.
	leastPoll = 250 * time.Millisecond
)

// Poll implements [channel.Poller]. Telegram forgets an update once it is asked for a later one.
func (t *Spec) Poll(ctx context.Context, a *channel.Access, take func(channel.Event) error) error {
	if t.WebhookSecret != "" {
		return t.register(ctx, a)
	}
	for next := int64(0); ; {
		attempt, cancel := context.WithTimeout(ctx, longPoll+20*time.Second)
		soonest := time.After(leastPoll)
		updates, err := t.call(attempt, a, "getUpdates", object{"offset": next, "timeout": longPoll.Seconds(), "allowed_updates": []string{"message"}})
		if cancel(); err != nil && strings.Contains(err.Error(), "webhook is active") {
			return errors.New("the bot has a webhook, perhaps another server's; set webhook_secret, or call Telegram's deleteWebhook")
		} else if err != nil {
			return err
		}
		bot, err := t.bot(ctx, a)
		if err != nil {
			return err
		}
		for _, update := range updates.Array() {
			if err := take(t.eventIn(bot, update)); err != nil {
				return err
			}
			next = update.Get("update_id").Int() + 1
		}
		if len(updates.Array()) == 0 {
			<-soonest
		}
	}
}

func (t *Spec) register(ctx context.Context, a *channel.Access) error {
	if a.Address != "" { // or else an admin has to
		key, err := a.Secret(ctx, t.WebhookSecret, t.BaseURL.Host())
		if err == nil {
			_, err = t.call(ctx, a, "setWebhook", object{"url": a.Address, "secret_token": key, "allowed_updates": []string{"message"}})
		}
		if err != nil {
			return err
		}
	}
	<-ctx.Done()
	return ctx.Err()
}

// eventIn takes private messages, and those in a group that speak to a bot. There, each person has their own thread.
func (t *Spec) eventIn(bot string, update gjson.Result) (e channel.Event) {
	sent := update.Get("message")
	field := func(path string) string { return sent.Get(path).String() }
	private := field("chat.type") == "private"
	addressed := sent.Get("reply_to_message.from.is_bot").Bool() && !sent.Get("reply_to_message.forum_topic_created").Exists() ||
		sent.Get(`entities.#(type=="bot_command")`).Exists() || mentionsBot(field("text")+" "+field("caption"))
	if field("from.id") == "" || sent.Get("from.is_bot").Bool() || !private && !addressed {
		return e
	}
	m := channel.Message{
		ID: bot + "/" + field("chat.id") + "/" + field("message_id"), Conversation: field("chat.id"), User: "telegram:" + field("from.id"),
		From: channel.Place{To: field("chat.id"), Name: strings.TrimSpace(field("from.first_name") + " " + field("from.last_name"))},
		Sent: time.Unix(sent.Get("date").Int(), 0), Outside: sent.Get("forward_origin").Exists(),
		Text: cmp.Or(field("text"), field("caption"), field("sticker.emoji")),
	}
	if sent.Get("is_topic_message").Bool() {
		m.From.Thread = field("message_thread_id")
		m.Conversation += "-" + m.From.Thread
	}
	if !private {
		m.Conversation, m.From.Last = m.Conversation+"-"+field("from.id"), field("message_id")
		m.Overheard = !t.Private
	}
	if sent.Get("location").Exists() {
		m.Text = "Location: " + field("location.latitude") + ", " + field("location.longitude")
	} else if sent.Get("contact").Exists() {
		m.Text = "Contact: " + field("contact.first_name") + " " + field("contact.phone_number")
	}
	for _, kind := range []struct{ path, name string }{
		{"document", ""}, {"photo|@reverse|0", "photo.jpg"}, {"voice", "voice.ogg"}, {"audio", "audio"}, {"video", "video.mp4"}, {"video_note", "video.mp4"},
	} {
		if f := sent.Get(kind.path); f.Exists() {
			m.Files = append(m.Files, channel.File{
				Name: cmp.Or(f.Get("file_name").Str, kind.name), Type: f.Get("mime_type").Str, Size: int(f.Get("file_size").Int()),
				Ref: f.Get("file_id").Str, Spoken: kind.path == "voice",
			})
		}
	}
	if m.Text != "" || m.Files != nil { // and not news of the chat, such as who joined it
		e.Messages = append(e.Messages, m)
	}
	return e
}

// mentionsBot goes by the rule that every bot's name ends in "bot".
func mentionsBot(text string) bool {
	for word := range strings.FieldsSeq(strings.ToLower(text)) {
		if strings.HasPrefix(word, "@") && strings.HasSuffix(strings.TrimRight(word, ".,:;!?"), "bot") {
			return true
		}
	}
	return false
}

// Fetch implements [channel.Fetcher].
func (t *Spec) Fetch(ctx context.Context, a *channel.Access, ref string) ([]byte, error) {
	file, err := t.call(ctx, a, "getFile", object{"file_id": ref})
	if err != nil {
		return nil, err
	}
	address, err := t.address(ctx, a, "file/", file.Get("file_path").Str)
	if err != nil {
		return nil, err
	}
	return a.Download(ctx, address, "")
}

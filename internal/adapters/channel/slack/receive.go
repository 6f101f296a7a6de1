package slack

import (
	"cmp"
	"context"
	"html"
	"net/http"
	"net/url"
	"regexp"
	"strconv"
	"strings"
	"sync"
	"time"

	"github.com/tidwall/gjson"

	"beadle/internal/contracts/channel"
	"beadle/internal/ground/egress"
	"beadle/internal/ground/secret"
)

// window is how far a request's signed time may be from ours.
const window = 5 * time.Minute

// MaxEvent implements [channel.Receiver].
func (*Spec) MaxEvent() int64 { return 1 << 20 }

// Receive implements [channel.Receiver], for events and for presses of a button alike.
func (s *Spec) Receive(ctx context.Context, a *channel.Access, r *http.Request, body []byte) (e channel.Event, err error) {
	key, err := a.Key(ctx, s.SigningSecret)
	if err != nil {
		return e, err
	}
	signed := r.Header.Get("X-Slack-Request-Timestamp")
	if !secret.Same(r.Header.Get("X-Slack-Signature"), "v0="+secret.MAC(key, []byte("v0:"+signed+":"), body)) {
		return e, channel.Unverified("X-Slack-Signature is missing or wrong; check the channel's signing_secret")
	} else if seconds, _ := strconv.ParseInt(signed, 10, 64); time.Since(time.Unix(seconds, 0)).Abs() > window {
		return e, channel.Unverified("the request was signed more than five minutes from now; check the server's clock")
	}
	if form, _ := url.ParseQuery(string(body)); !gjson.ValidBytes(body) {
		e.Decision = decisionIn(gjson.Parse(form.Get("payload")))
		return e, nil
	}
	doc := gjson.ParseBytes(body)
	if m, ok := s.messageIn(doc); ok {
		e.Messages = append(e.Messages, m)
	}
	e.Answer = doc.Get("challenge").Str
	return e, nil
}

// messageIn takes direct messages and mentions from people. In a shared channel each person has their own thread.
func (s *Spec) messageIn(doc gjson.Result) (m channel.Message, ok bool) {
	event := doc.Get("event")
	field := func(name string) string { return event.Get(name).Str }
	direct := field("type") == "message" && field("channel_type") == "im"
	switch sub := field("subtype"); {
	case !direct && field("type") != "app_mention", field("bot_id") != "", field("user") == "", event.Get("edited").Exists():
		return m, false
	case sub != "" && sub != "file_share" && sub != "thread_broadcast":
		return m, false
	}
	m = channel.Message{
		ID: field("channel") + "/" + field("ts"), User: "slack:" + field("user"), Sent: time.Unix(int64(event.Get("ts").Float()), 0),
		From: channel.Place{To: field("channel"), Thread: field("thread_ts")},
		Text: plain(field("text"), doc.Get("authorizations.0.user_id").Str),
	}
	if !direct {
		m.From.Thread, m.Overheard = cmp.Or(m.From.Thread, field("ts")), !s.Private
	}
	m.Conversation = field("channel") + "-" + cmp.Or(m.From.Thread, "direct") + "-" + field("user")
	for _, shared := range event.Get("attachments").Array() {
		if shared.Get("is_share").Bool() {
			m.Text, m.Outside = m.Text+"\n\nForwarded: "+plain(shared.Get("text").Str, ""), true
		}
	}
	for _, f := range event.Get("files").Array() {
		m.Files = append(m.Files, channel.File{
			Name: f.Get("name").Str, Type: f.Get("mimetype").Str, Size: int(f.Get("size").Int()),
			Ref: f.Get("url_private").Str, Spoken: f.Get("subtype").Str == "slack_audio",
		})
	}
	if m.Text == "" && m.Files == nil { // a bare mention
		m.Text = "Hello."
	}
	return m, true
}

var marked = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`<[^<>]*>`) })

// plain undoes Slack's markup for links and mentions, and drops those of the bot.
func plain(text, bot string) string {
	return strings.TrimSpace(html.UnescapeString(marked().ReplaceAllStringFunc(text, func(mark string) string {
		switch target, label, _ := strings.Cut(mark[1:len(mark)-1], "|"); {
		case target == "@"+bot:
			return ""
		case label == "":
			return target
		case strings.HasPrefix(target, "http") && !strings.HasSuffix(target, label):
			return label + " (" + target + ")"
		default:
			return label
		}
	})))
}

// Fetch implements [channel.Fetcher]. A shared file's address may be anyone's, and the token goes only to Slack.
func (s *Spec) Fetch(ctx context.Context, a *channel.Access, ref string) ([]byte, error) {
	host := s.BaseURL.Host()
	if u, err := url.Parse(ref); err != nil || !strings.HasSuffix("."+u.Hostname(), "."+host) {
		return nil, channel.Refuse("it is not stored in Slack; upload the file itself")
	}
	token, err := a.Secret(ctx, s.Token, host)
	if err != nil {
		return nil, err
	}
	// Without the scope files:read, Slack redirects to its page for signing in, which must not pass for the file.
	return a.Download(egress.RedirectIf(ctx, func(to *url.URL) bool { return !to.Query().Has("redir") }), ref, token)
}

package apptest

import (
	"bytes"
	"cmp"
	"crypto/hmac"
	"crypto/sha256"
	"fmt"
	"io"
	"net/http"
	"net/url"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/tidwall/gjson"
)

// exchange is one call to a chat service.
type exchange struct {
	http.ResponseWriter
	*http.Request
	raw string
}

func (x exchange) field(path string) string { return gjson.Get(x.raw, path).String() }

func (x exchange) answer(status int, body JSON) {
	x.WriteHeader(status)
	_, _ = io.WriteString(x.ResponseWriter, encode(body))
}

// upload returns the file in a field of a form.
func (x exchange) upload(field string) (name, data string) {
	file, header, err := x.FormFile(field)
	if err != nil {
		return "", ""
	}
	content, _ := io.ReadAll(file)
	return header.Filename, string(content)
}

// serveAPI serves routes to callers that have the key, and returns their address.
func (s *Service) serveAPI(routes map[string]func(exchange)) string {
	mux := http.NewServeMux()
	for pattern, route := range routes {
		mux.HandleFunc(pattern, func(w http.ResponseWriter, r *http.Request) {
			body, _ := io.ReadAll(r.Body)
			r.Body = io.NopCloser(bytes.NewReader(body))
			s.gate.Load().pass(r.Context())
			if !strings.Contains(r.URL.Path+r.Header.Get("Authorization"), ServiceKey) && !strings.HasPrefix(r.URL.Path, "/upload/") {
				w.WriteHeader(http.StatusUnauthorized)
				return
			}
			route(exchange{w, r, string(body)})
		})
	}
	return serve(s.t, mux)
}

func mac(key, text string) string {
	h := hmac.New(sha256.New, []byte(key))
	h.Write([]byte(text))
	return fmt.Sprintf("%x", h.Sum(nil))
}

// SignForSlack returns the headers with which Slack would send a body at a time.
func SignForSlack(key, body string, at time.Time) http.Header {
	signed := strconv.FormatInt(at.Unix(), 10)
	return http.Header{"X-Slack-Request-Timestamp": {signed}, "X-Slack-Signature": {"v0=" + mac(key, "v0:"+signed+":"+body)}}
}

// NewSlack starts a workspace. Its member UNAME has the address name@example.com, but those from UX on are another workspace's.
func NewSlack(t testing.TB) *Service {
	s := newService(t, "slack")
	s.Limit, s.MaxEvent, s.Bold = 4000, 1<<20+1, "*bold*"
	var base string
	took := func(x exchange, m Sent) {
		switch status := s.take(m); status {
		case http.StatusOK:
			x.answer(status, JSON{"ok": true})
		case http.StatusBadRequest:
			x.answer(http.StatusOK, JSON{"ok": false, "error": "channel_not_found"})
		default:
			x.ResponseWriter.Header().Set("Retry-After", "1")
			x.answer(status, JSON{"ok": false})
		}
	}
	post := func(x exchange) {
		took(x, Sent{To: x.field("channel"), Text: x.field("text"), Raw: x.URL.Path + " " + x.raw})
	}
	base = s.serveAPI(map[string]func(exchange){
		"POST /chat.postMessage": post, "POST /chat.update": post, "POST /chat.postEphemeral": post,
		"POST /auth.test": func(x exchange) { x.answer(200, JSON{"ok": true, "user": "helper", "team": "Shop", "team_id": "T1"}) },
		"POST /users.info": func(x exchange) {
			name, stranger := strings.CutPrefix(strings.ToLower(x.FormValue("user"))[1:], "x")
			x.answer(200, JSON{"ok": true, "user": JSON{"team_id": map[bool]string{false: "T1", true: "T2"}[stranger], "profile": JSON{"email": name + "@example.com"}}})
		},
		"GET /files/{id}": func(x exchange) { _, _ = io.WriteString(x.ResponseWriter, s.file(x.PathValue("id"))) },
		"POST /files.getUploadURLExternal": func(x exchange) {
			name := x.FormValue("filename")
			x.answer(200, JSON{"ok": true, "file_id": name, "upload_url": base + "/upload/" + url.PathEscape(name)})
		},
		"POST /upload/{id}": func(x exchange) { s.files.Store(x.PathValue("id"), x.raw) },
		"POST /files.completeUploadExternal": func(x exchange) {
			took(x, Sent{To: x.field("channel_id"), File: x.field("files.0.id"), Data: s.file(x.field("files.0.id"))})
		},
	})
	s.Fields = fmt.Sprintf("base_url: %s\ntoken: %s\nsigning_secret: %[2]s\n", base, serviceKey)
	s.user = func(person int) string { return fmt.Sprint("slack:U", person) }
	began := time.Now()
	s.event = func(in Incoming) (http.Header, string) {
		event := JSON{
			"type": "message", "channel_type": "im", "channel": fmt.Sprint("D", in.Person), "user": fmt.Sprint("U", in.Person),
			"text": in.Text, "ts": fmt.Sprintf("%d.%06d", began.Add(-in.Age).Unix(), in.ID),
		}
		if in.InGroup {
			event["type"], event["channel_type"], event["channel"] = "app_mention", "channel", "C1"
		}
		if in.File != "" {
			event["subtype"], event["files"] = "file_share", []JSON{{"name": "note.txt", "url_private": base + "/files/" + s.keep(in)}}
		}
		body := encode(JSON{"type": "event_callback", "event_id": fmt.Sprint("Ev", in.ID), "event": event})
		return SignForSlack(in.key(), body, time.Now()), body
	}
	return s
}

// NewTelegram starts a Bot API. Its Fields set a webhook; a channel without one is given the updates.
func NewTelegram(t testing.TB, updates ...JSON) *Service {
	s := newService(t, "telegram")
	s.Limit, s.MaxEvent, s.Bold = 4096, 1<<20+1, "<b>bold</b>"
	result := func(x exchange, result any) { x.answer(200, JSON{"ok": true, "result": result}) }
	took := func(x exchange, m Sent) {
		switch status := s.take(m); status {
		case http.StatusOK:
			result(x, JSON{})
		case http.StatusTooManyRequests:
			x.answer(status, JSON{"ok": false, "parameters": JSON{"retry_after": 1}})
		default:
			x.answer(status, JSON{"ok": false, "description": "chat not found, for " + x.URL.Path})
		}
	}
	base := s.serveAPI(map[string]func(exchange){
		"POST /{bot}/getMe":       func(x exchange) { result(x, JSON{"username": "shop_bot"}) },
		"POST /{bot}/setWebhook":  func(x exchange) { took(x, Sent{To: x.field("url"), Raw: x.raw}) },
		"POST /{bot}/sendMessage": func(x exchange) { took(x, Sent{To: x.field("chat_id"), Text: x.field("text"), Raw: x.raw}) },
		"POST /{bot}/sendDocument": func(x exchange) {
			name, data := x.upload("document")
			took(x, Sent{To: x.FormValue("chat_id"), File: name, Data: data})
		},
		"POST /{bot}/getUpdates": func(x exchange) { result(x, updates[gjson.Get(x.raw, "offset").Int():]) },
		"POST /{bot}/getFile": func(x exchange) {
			if s.file(x.field("file_id")) == "gone" {
				x.answer(http.StatusBadRequest, JSON{"ok": false, "description": "no such file, for " + x.URL.Path})
			} else {
				result(x, JSON{"file_path": "documents/" + x.field("file_id")})
			}
		},
		"GET /file/{bot}/documents/{id}": func(x exchange) { _, _ = io.WriteString(x.ResponseWriter, s.file(x.PathValue("id"))) },
	})
	s.Fields = fmt.Sprintf("base_url: %s\ntoken: %s\nwebhook_secret: %[2]s\n", base, serviceKey)
	s.user = func(person int) string { return fmt.Sprint("telegram:", person) }
	s.event = func(in Incoming) (http.Header, string) {
		message := JSON{"message_id": in.ID, "date": in.time().Unix(), "from": JSON{"id": in.Person}, "chat": JSON{"id": in.Person, "type": "private"}}
		if in.InGroup {
			message["chat"], message["entities"] = JSON{"id": -1, "type": "group"}, []JSON{{"type": "bot_command"}}
		}
		if in.File == "" {
			message["text"] = in.Text
		} else {
			message["caption"], message["document"] = in.Text, JSON{"file_id": s.keep(in), "file_name": "note.txt"}
		}
		return http.Header{"X-Telegram-Bot-Api-Secret-Token": {in.key()}}, encode(JSON{"update_id": in.ID, "message": message})
	}
	return s
}

// NewWhatsApp starts a Cloud API, whose events leave out customers' numbers.
func NewWhatsApp(t testing.TB) *Service {
	s := newService(t, "whatsapp")
	s.Limit, s.MaxEvent, s.Bold = 4096, 4<<20+1, "*bold*"
	var base string
	base = s.serveAPI(map[string]func(exchange){
		"GET /100":         func(x exchange) { x.answer(200, JSON{"verified_name": "Shop", "display_phone_number": "+1 555 0100"}) },
		"GET /{id}":        func(x exchange) { x.answer(200, JSON{"url": base + "/stored/" + x.PathValue("id")}) },
		"GET /stored/{id}": func(x exchange) { _, _ = io.WriteString(x.ResponseWriter, s.file(x.PathValue("id"))) },
		"POST /100/media": func(x exchange) {
			name, data := x.upload("file")
			s.files.Store(name, data)
			x.answer(200, JSON{"id": name})
		},
		"POST /100/messages": func(x exchange) {
			switch status := s.take(Sent{
				To: cmp.Or(x.field("recipient"), x.field("to")), Text: x.field("text.body"), Raw: x.raw,
				File: x.field("document.filename"), Data: s.file(x.field("document.id")),
			}); status {
			case http.StatusOK:
				x.answer(status, JSON{"messages": []JSON{{"id": "wamid.out"}}})
			case http.StatusTooManyRequests:
				x.answer(http.StatusBadRequest, JSON{"error": JSON{"code": 130429}})
			default:
				x.answer(status, JSON{"error": JSON{"code": 131026, "message": "Message undeliverable"}})
			}
		},
	})
	s.Fields = fmt.Sprintf("base_url: %s\nphone_number_id: 100\ntoken: %s\napp_secret: %[2]s\nverify_token: %[2]s\n", base, serviceKey)
	s.user = func(person int) string { return fmt.Sprint("whatsapp:US.", person) }
	s.event = func(in Incoming) (http.Header, string) {
		message := JSON{"id": fmt.Sprint("wamid.", in.ID), "from_user_id": fmt.Sprint("US.", in.Person), "timestamp": fmt.Sprint(in.time().Unix())}
		if in.File == "" {
			message["type"], message["text"] = "text", JSON{"body": in.Text}
		} else {
			message["type"], message["document"] = "document", JSON{"id": s.keep(in), "filename": "note.txt", "caption": in.Text}
		}
		value := JSON{"metadata": JSON{"phone_number_id": "100"}, "messages": []JSON{message}}
		body := encode(JSON{"entry": []JSON{{"changes": []JSON{{"value": value}}}}})
		return http.Header{"X-Hub-Signature-256": {"sha256=" + mac(in.key(), body)}}, body
	}
	return s
}

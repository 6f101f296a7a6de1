package e2e

import (
	"bytes"
	"crypto/hmac"
	"crypto/sha256"
	"crypto/sha512"
	"encoding/base64"
	"encoding/hex"
	"encoding/json"
	"fmt"
	"hash"
	"io"
	"mime/multipart"
	"net/http"
	"strconv"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"beadle/internal/apptest"
	"beadle/internal/doors/cli"
)

const (
	hookToken = "the-token-of-the-hook"
	byToken   = `type: webhook, token: "{{secrets.HOOK}}"`
	// echoNode gives what the run was given.
	echoNode = `type: set, input: "{{input}}|{{metadata}}"`
)

// triggered defines a flow of one node. Each of the fields is one more line of the flow.
func triggered(name, trigger, node string, fields ...string) string {
	return fmt.Sprintf("kind: flow\nname: %s\ntrigger: {%s}\nnodes: {only: {%s}}\n"+
		"edges: [{from: start, to: only}, {from: only, to: end}]\n%s\n---\n", name, trigger, node, strings.Join(fields, "\n"))
}

// senderTo sets the secret HOOK, and returns a client that has it as its token and has no API key.
func senderTo(c *apptest.Client) *apptest.Client {
	c.SetSecret("HOOK", hookToken)
	return c.With("Authorization", "").With("x-api-token", hookToken)
}

// hooked posts to a hook, and waits for the run.
func hooked(c *apptest.Client, flow string, body any) apptest.Run {
	return apptest.Decode[apptest.Run](c.Do("POST /hooks/default/"+flow+"?wait=true", body))
}

func hmacOf(algorithm func() hash.Hash, key, text string) []byte {
	mac := hmac.New(algorithm, []byte(key))
	mac.Write([]byte(text))
	return mac.Sum(nil)
}

var inBase64 = base64.StdEncoding.EncodeToString

func TestHookStartsARun(t *testing.T) {
	onEach(t, func(t *testing.T, db apptest.Database) {
		dir := t.TempDir()
		writeFile(t, dir, "c.txt", "third")
		node := apptest.Start(t, db, func(o *cli.ServeOptions) { o.AllowDir = []string{dir} })
		sender := senderTo(node.Client)
		node.Apply(triggered("echo", byToken, echoNode) + triggered("read", byToken+", connection: inbox", "type: process") +
			fmt.Sprintf("{kind: connection, name: inbox, type: folder, path: %q}", dir))

		resp := sender.Do("POST /hooks/default/echo", `{"input_message": "hello", "metadata": {"id": 12345678901234567890.10}}`)
		equal(t, "the status", resp.Status, http.StatusAccepted)
		answered(t, node.Await(apptest.Decode[apptest.Run](resp).ID), `hello|{"id":12345678901234567890.10}`)

		form := sender.With("Content-Type", "application/x-www-form-urlencoded")
		answered(t, hooked(form, "echo", "\ufeff"+`{"input_message": "as curl sends it"}`), "as curl sends it|")
		answered(t, hooked(form, "echo", `input_message=a+form&metadata={"n":1}`), `a form|{"n":1}`)

		run := hooked(sender, "read", object{"files": []object{
			{"file_name": "a.txt", "content_type": "text/plain", "file_content": inBase64([]byte("first"))},
			{"file_name": "b.txt", "text": "second"},
			{"file_path": "c.txt"},
		}})
		contains(t, run.Text(), "a.txt", "first", "b.txt", "second", "c.txt", "third")

		large := object{"file_name": "large.pdf", "file_content": inBase64(bytes.Repeat([]byte("%PDF"), 5<<20))}
		answered(t, hooked(sender, "echo", object{"input_message": "large", "files": []object{large}}), "large|")
	})
}

func TestHookRefusesWithNoRun(t *testing.T) {
	onEach(t, func(t *testing.T, db apptest.Database) {
		node := apptest.Start(t, db)
		sender := senderTo(node.Client)
		node.SetSecret("BLANK", "whsec_")
		node.Apply(triggered("echo", byToken, echoNode) + triggered("chat", "type: chat", echoNode) +
			triggered("unset", `type: webhook, token: "{{secrets.UNSET}}"`, echoNode) +
			triggered("blank", `type: webhook, signature: {scheme: standard, secret: "{{secrets.BLANK}}"}`, echoNode))
		const post, good = "POST /hooks/default/echo", `{"input_message": "a"}`

		for _, token := range []string{"", "wrong", hookToken + "x", "{{secrets.UNSET}}"} {
			stranger := node.With("x-api-token", token) // an owner's API key is no token
			stranger.Do(post, "{").Refused(http.StatusUnauthorized, "x-api-token")
			stranger.Do("POST /hooks/default/unset", good).Refused(http.StatusUnauthorized, "admits nobody")
		}
		sender.Do("POST /hooks/default/blank", good).Refused(http.StatusUnauthorized, "admits nobody")
		contains(t, triggerOf(node.Client, "unset").Problem, "UNSET is not set")
		equal(t, "the hook", triggerOf(node.Client, "echo"), triggerState{Type: "webhook", Path: "/hooks/default/echo"})

		for _, path := range []string{"default/ecko", "default/chat", "other/echo", "%00/echo", "default/echo@1"} {
			sender.Do("POST /hooks/"+path, good).Refused(http.StatusNotFound, "no hook here")
		}
		for _, body := range []string{`{"input_message": "a"`, good + good, "{\"input_message\": \"caf\xe9\"}"} {
			sender.Do(post, body).Refused(http.StatusBadRequest, "not valid JSON")
		}
		for body, cause := range map[string]string{
			``: "add a mapping", `{}`: "add a mapping", `[1]`: "add a mapping", `{"id": 1, "metadata": {}}`: `the field "id"`,
			`{"input_message": "a", "metadata": 1}`:                       "metadata must be a JSON object",
			`{"files": {}}`:                                               `"files" has the wrong type`,
			`{"files": [{"file_name": "a", "file_content": "!!"}]}`:       "files[0]: file_content is not base64",
			`{"files": [{"file_name": "a"}]}`:                             "is empty",
			`{"files": [{"file_name": "a", "file_path": "a.txt"}]}`:       "names a connection",
			`{"files": [{"text": "a"}, {"text": "a", "file_path": "a"}]}`: "files[1]: has both",
		} {
			sender.Do(post, body).Refused(http.StatusUnprocessableEntity, cause)
		}
		huge := strings.Repeat(" ", 48<<20+1)
		sender.Do(post, huge).Refused(http.StatusRequestEntityTooLarge, "48 MiB")
		sender.Do(post, io.MultiReader(strings.NewReader(huge))).Refused(http.StatusRequestEntityTooLarge, "48 MiB") // of no stated length
		equal(t, "the runs", len(node.Runs()), 0)
	})
}

func TestHookSignatures(t *testing.T) {
	onEach(t, func(t *testing.T, db apptest.Database) {
		node := apptest.Start(t, db)
		secret := "whsec_" + inBase64([]byte("the key"))
		node.SetSecret("KEY", secret)
		const body = `{"input_message":  "signed"}`
		hexOf := func(text string) string { return hex.EncodeToString(hmacOf(sha256.New, secret, text)) }
		for name, c := range map[string]struct {
			fields string
			timed  bool
			sign   func(at string) *apptest.Client
		}{
			"github": {"scheme: github", false, func(string) *apptest.Client { return node.With("X-Hub-Signature-256", "sha256="+hexOf(body)) }},
			"shopify": {"scheme: shopify", false, func(string) *apptest.Client {
				return node.With("X-Shopify-Hmac-Sha256", inBase64(hmacOf(sha256.New, secret, body)))
			}},
			"own": {"header: X-Seal, algorithm: sha512, encoding: base64, prefix: 'v2:'", false, func(string) *apptest.Client {
				return node.With("X-Seal", "v2:"+inBase64(hmacOf(sha512.New, secret, body)))
			}},
			"stripe": {"scheme: stripe", true, func(at string) *apptest.Client {
				return node.With("Stripe-Signature", "t="+at+",v1=00,v1="+hexOf(at+"."+body)+",v0=00")
			}},
			"standard": {"scheme: standard", true, func(at string) *apptest.Client {
				return node.With("Webhook-Id", "m").With("Webhook-Timestamp", at).
					With("Webhook-Signature", "v1,"+inBase64(hmacOf(sha256.New, "the key", "m."+at+"."+body)))
			}},
		} {
			node.Apply(triggered(name, `type: webhook, signature: {secret: "{{secrets.KEY}}", `+c.fields+"}", echoNode))
			in := func(d time.Duration) *apptest.Client { return c.sign(strconv.FormatInt(time.Now().Add(d).Unix(), 10)) }
			post := "POST /hooks/default/" + name
			node.Do(post, body).Refused(http.StatusUnauthorized, "not signed")
			in(0).Do(post, body+" ").Refused(http.StatusUnauthorized, "is wrong")
			if c.timed {
				in(-time.Hour).Do(post, body).Refused(http.StatusUnauthorized, "signed time")
				in(time.Hour).Do(post, body).Refused(http.StatusUnauthorized, "signed time")
			}
			first := hooked(in(0), name, body)
			if answered(t, first, "signed|"); name == "standard" {
				equal(t, "the run of a replay", hooked(in(0).With("Idempotency-Key", "new"), name, body).ID, first.ID)
			}
		}
		equal(t, "the runs", len(node.Runs()), 5)
	})
}

func TestHookMapsASendersShape(t *testing.T) {
	onEach(t, func(t *testing.T, db apptest.Database) {
		node := apptest.Start(t, db)
		sender := senderTo(node.Client)
		node.Apply(triggered("order", byToken+`, map: {input: "{{body.order.note}}", user: "{{body.who}}", thread: "{{body.who}}",
  metadata: {total: "{{body.order.total}}", event: "{{headers.x-event}}", shop: "{{query.shop}}"}}`, echoNode) +
			triggered("whole", byToken+`, map: {metadata: {h: "{{headers}}", q: "{{query}}"}}`, echoNode) +
			triggered("mail", byToken+`, map: {input: "{{body.subject}}", files: [{file_name: note.txt, text: "{{body.note}}"},
  {each: "{{body.parts}}", file_name: "{{item.name}}", file_content: "{{item.data}}"}]}`, "type: process"))

		chat := node.Run(object{"target": "flow/order", "thread": "ann", "user": "ann", "input": "private"})
		run := apptest.Decode[apptest.Run](sender.With("X-Event", "paid").Do("POST /hooks/default/order?wait=true&shop=north",
			`{"who": "ann", "order": {"note": "{{metadata}}", "total": 9007199254740993.10}}`))
		answered(t, run, `{{metadata}}|{"total":9007199254740993.10,"event":"paid","shop":"north"}`)
		equal(t, "the threads", []string{chat.Thread, run.Thread}, []string{"ann", "hook/order/ann"})
		sender.Do("POST /hooks/default/order", `{"other": 1}`).Refused(http.StatusUnprocessableEntity, "nothing at", "body.order.note")

		run = apptest.Decode[apptest.Run](sender.As(hookToken).With("Cookie", hookToken).With("Content-Type", "application/x-www-form-urlencoded").
			Do("POST /hooks/default/whole?wait=true&access_token="+hookToken, "To=%2B351&tag=a&tag=b"))
		contains(t, run.Text(), `{"To":"+351","tag":["a","b"]}|`, "user-agent", `"wait":"true"`)
		lacks(t, "the trace", node.Do("GET /api/v1/runs/"+run.ID+"/events", nil).Body, hookToken)
		contains(t, hooked(sender.With("Content-Type", "application/xml"), "whole", "<a/>").Text(), "<a/>|")

		run = hooked(sender, "mail", object{"parts": []object{{"name": "a.txt", "data": inBase64([]byte("one"))}, {"name": "b.txt", "data": inBase64([]byte("two"))}}})
		contains(t, run.Text(), "a.txt", "one", "b.txt", "two")
		sender.Do("POST /hooks/default/mail", object{"parts": 1}).Refused(http.StatusUnprocessableEntity, "must be a list")

		var form bytes.Buffer
		parts := multipart.NewWriter(&form)
		must(t, parts.WriteField("note", "typed"))
		file, err := parts.CreateFormFile("any", "up.txt")
		must(t, err)
		fmt.Fprint(file, "uploaded")
		uploader := sender.With("Content-Type", parts.FormDataContentType())
		uploader.Do("POST /hooks/default/mail", form.String()).Refused(http.StatusBadRequest, "not valid multipart")
		must(t, parts.Close())
		contains(t, hooked(uploader, "mail", form.String()).Text(), "note.txt", "typed", "up.txt", "uploaded")
	})
}

func TestHookDropsDuplicates(t *testing.T) {
	onEach(t, func(t *testing.T, db apptest.Database) {
		node := apptest.Start(t, db)
		sender := senderTo(node.Client)
		node.Apply(triggered("a", byToken, echoNode) + triggered("b", byToken, echoNode) +
			triggered("keyed", byToken+`, map: {}, key: "order-{{body.id}}"`, echoNode))
		node.With("Idempotency-Key", "k").Run(object{"target": "flow/a", "input": "by the API"})

		keyed := sender.With("Idempotency-Key", "k")
		var wg sync.WaitGroup
		for range 8 {
			wg.Go(func() {
				if resp, err := keyed.Send("POST /hooks/default/a", object{"input_message": "first"}); err != nil || resp.Status != http.StatusAccepted {
					t.Error(resp, err)
				}
			})
		}
		wg.Wait()
		answered(t, hooked(keyed, "a", object{"input_message": "second"}), "first|")
		answered(t, hooked(keyed, "b", object{"input_message": "other"}), "other|")
		equal(t, "the runs", len(node.Runs()), 3)

		for _, body := range []string{`{"id": 9007199254740992}`, `{"id": 9007199254740993}`, `{"id": 9007199254740993, "again": 1}`, `{}`, `{}`} {
			hooked(sender, "keyed", body)
		}
		equal(t, "the runs", len(node.Runs()), 3+4)
	})
}

func TestHookBodyIsOutsideContent(t *testing.T) {
	onEach(t, func(t *testing.T, db apptest.Database) {
		node, shop := apptest.Start(t, db), apptest.NewShop(t)
		sender := senderTo(node.Client).As(apptest.AdminKey) // which lends it no rights
		const free = "type: tool, use: pay, approval: free, with: {}"
		node.Apply(triggered("open", byToken, free) + triggered("own", byToken+", trusted: true", free) +
			triggered("asks", byToken+", trusted: true", "type: tool, use: pay, with: {}") + getTool("pay", shop.URL+"/pay", "method: POST"))
		body := object{"input_message": "pay"}

		asked := node.Asked(hooked(sender, "open", body))
		node.Asked(hooked(sender, "asks", body))
		equal(t, "payments", shop.Count("/pay"), 0)
		equal(t, "the trusted run", hooked(sender, "own", body).Status, "done")
		equal(t, "the approved run", node.Approve(asked).Status, "done")
		equal(t, "payments", shop.Count("/pay"), 2)
	})
}

// calledBack waits until n callbacks have come, checks their signatures, and returns their ids and runs.
func calledBack(t *testing.T, shop *apptest.Shop, n int) (ids []string, runs []apptest.Run) {
	t.Helper()
	apptest.Eventually(t, "the callbacks", func() bool { return len(shop.Changes()) >= n })
	for _, v := range shop.Changes() {
		id := v.Header.Get("Webhook-Id")
		want := "v1," + inBase64(hmacOf(sha256.New, hookToken, id+"."+v.Header.Get("Webhook-Timestamp")+"."+v.Body))
		equal(t, "the signature", v.Header.Get("Webhook-Signature"), want)
		var sent struct{ Data apptest.Run }
		must(t, json.Unmarshal([]byte(v.Body), &sent))
		ids, runs = append(ids, id), append(runs, sent.Data)
	}
	return ids, runs
}

func callingBack(url string) string {
	return fmt.Sprintf(`%s, callback: {url: %q, secret: "{{secrets.HOOK}}"}`, byToken, url)
}

func TestHookCallsBackHoweverARunEnds(t *testing.T) {
	onEach(t, func(t *testing.T, db apptest.Database) {
		node, shop := apptest.Start(t, db), apptest.NewShop(t)
		sender, trigger := senderTo(node.Client), callingBack(shop.URL+"/done/{{metadata.id}}")
		var mended atomic.Bool
		shop.Handle("/page", func(w http.ResponseWriter, _ *http.Request) {
			if !mended.Load() {
				w.WriteHeader(http.StatusNotFound)
			}
		})
		node.Apply(triggered("fetch", trigger, "type: tool, use: page, with: {}") + triggered("waits", trigger, "type: wait, event: go") +
			getTool("page", shop.URL+"/page"))
		body := object{"metadata": object{"id": "@a/b?"}}

		node.Run(object{"target": "flow/fetch", "metadata": body["metadata"]}) // not by the hook, so not sent
		sender.Do("POST /hooks/default/fetch", object{"input_message": "a"}).Refused(http.StatusUnprocessableEntity, "callback", "metadata.id")
		run := hooked(sender, "fetch", body)
		calledBack(t, shop, 1)
		mended.Store(true)
		node.Do("POST /api/v1/runs/"+run.ID+"/retry", nil).OK()
		calledBack(t, shop, 2)
		waiting := hooked(sender, "waits", body)
		equal(t, "the status", waiting.Status, "waiting")
		node.Cancel(waiting.ID)

		ids, runs := calledBack(t, shop, 3)
		var endings []string
		for _, r := range runs {
			endings = append(endings, r.ID+" "+r.Status)
		}
		equal(t, "the endings", endings, []string{run.ID + " failed", run.ID + " done", waiting.ID + " cancelled"})
		equal(t, "a retry's ending has the first's id", ids[0] == ids[1], false)
		equal(t, "callbacks at the encoded path", shop.Count("/done/%40a%2Fb%3F"), 3)
	})
}

func TestHookAndItsCallbackSurviveACrash(t *testing.T) {
	onEach(t, func(t *testing.T, db apptest.Database) {
		p, shop := apptest.Spawn(t, db), apptest.NewShop(t)
		var attempts atomic.Int32
		shop.Handle("/done", func(w http.ResponseWriter, _ *http.Request) {
			if attempts.Add(1) == 1 {
				w.WriteHeader(http.StatusBadGateway)
			}
		})
		p.Apply(triggered("waits", callingBack(shop.URL+"/done"), "type: wait, event: go"))
		send := func() apptest.Run {
			return hooked(senderTo(p.Client).With("Idempotency-Key", "k"), "waits", object{"input_message": "a"})
		}
		first := send()
		p.Kill()
		p.Start()
		equal(t, "the run of a repeat", send().ID, first.ID)
		p.Do("POST /api/v1/runs/"+first.ID+"/events", object{"name": "go", "data": "gone"}).OK()
		ids, runs := calledBack(t, shop, 2)
		equal(t, "the second attempt's id", ids[1], ids[0])
		answered(t, runs[1], "gone")
	})
}

func TestHookOfABuilderUsesOnlySecretsMeantForIt(t *testing.T) {
	onEach(t, func(t *testing.T, db apptest.Database) {
		node, shop := apptest.Start(t, db), apptest.NewShop(t)
		builder, sender := node.As(newKey(node.Client, "read", "run", "build").Key), senderTo(node.Client)
		flow, body := triggered("mine", callingBack(shop.URL+"/done"), echoNode), object{"input_message": "a"}
		builder.Do("POST /api/v1/apply", flow).Refused(http.StatusForbidden, "only an admin")

		node.SetSecret("HOOK", hookToken, "shop.example")
		builder.Apply(flow)
		node.Apply(triggered("admins", byToken, echoNode))
		answered(t, hooked(sender, "admins", body), "a|")
		right := sender.Do("POST /hooks/default/mine", body).Refused(http.StatusUnauthorized)
		equal(t, "a wrong guess's answer", sender.With("x-api-token", "wrong").Do("POST /hooks/default/mine", body).Refused(http.StatusUnauthorized), right)
		contains(t, triggerOf(builder, "mine").Problem, "--host mine.hooks.invalid")

		node.SetSecret("HOOK", hookToken, "mine.hooks.invalid")
		answered(t, hooked(sender, "mine", body), "a|")
		node.Log.Await("may be sent only to mine.hooks.invalid, not to 127.0.0.1")
		equal(t, "callbacks", len(shop.Visits()), 0)
		node.SetSecret("HOOK", hookToken, "*.hooks.invalid", "127.0.0.1")
		calledBack(t, shop, 1)
	})
}

func TestHookIsChecked(t *testing.T) {
	t.Parallel()
	node := apptest.Start(t, apptest.SQLite(t))
	const secret = `secret: "{{secrets.A}}"`
	for trigger, cause := range map[string]string{
		"type: webhook":                                                             "needs a token or a signature",
		`type: webhook, token: ""`:                                                  "needs a token or a signature",
		`type: webhook, token: "{{secret.HOOK}}"`:                                   "names no secret",
		"type: webhook, signature: {" + secret + "}":                                "needs the header",
		"type: webhook, signature: {secret: '', scheme: github}":                    "names no secret",
		"type: webhook, signature: {scheme: github, tolerance: 1m, " + secret + "}": "signs no time",
		byToken + ", key: id":                                                       "the same for every request",
		byToken + `, key: "{{headers.X-Id}}"`:                                       "{{headers.x-id}}",
		byToken + `, map: {user: "{{headers.x-api-token}}"}`:                        "never reach a run",
		byToken + ", map: {files: [{file_name: a}]}":                                "exactly one of",
		callingBack("https://{{metadata.host}}/done"):                               "may not choose where",
		callingBack("https://a.example/?k={{secrets.A}}"):                           "only metadata",
	} {
		node.Do("POST /api/v1/apply", triggered("a", trigger, echoNode)).Refused(http.StatusUnprocessableEntity, cause)
	}
	flow := triggered("a", callingBack("https://a.example/"), echoNode, "hide_content: true")
	contains(t, node.Do("POST /api/v1/apply", flow).OK().Body, "gets no output")
}

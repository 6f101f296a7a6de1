package tenfold

import (
	"cmp"
	"crypto/rand"
	"encoding/json"
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"golang.org/x/sync/errgroup"

	"beadle/internal/apptest"
)

type object = apptest.JSON

// stage is a server with the support agent, on an instant model and shop, and a folder in which its commands run.
type stage struct {
	*apptest.Process
	b         testing.TB
	db        apptest.Database
	dir, shop string
}

func newStage(b testing.TB, db apptest.Database) *stage {
	s := &stage{b: b, db: db, dir: b.TempDir()}
	s.Process = apptest.Spawn(b, db, "--allow-dir", s.dir)
	s.shop = s.serve(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) { fmt.Fprint(w, `{"status": "shipped"}`) }))
	s.script(apptest.Clerk, "")
	s.SetSecret("HOOK", apptest.AdminKey)
	return s
}

func (s *stage) serve(handler http.Handler) string {
	server := httptest.NewServer(handler)
	s.b.Cleanup(server.Close)
	return server.URL
}

// script gives the support agent a model that follows the script, and more fields.
func (s *stage) script(script apptest.Script, fields string) {
	s.Apply(apptest.Support(s.serve(script), s.shop) + fields)
}

func (s *stage) check(err error) {
	if s.b.Helper(); err != nil {
		s.b.Fatal(err)
	}
}

func (s *stage) file(name, content string) {
	s.check(os.WriteFile(filepath.Join(s.dir, name), []byte(content), 0o600))
}

// many makes n calls that must succeed, 16 at a time.
func (s *stage) many(n int, call func(i int) (string, any)) {
	var clients errgroup.Group
	clients.SetLimit(16)
	for i := range n {
		clients.Go(func() error {
			resp, err := s.Send(call(i))
			if err == nil && (resp.Status/100 != 2 || strings.Contains(resp.Body, `"status":"failed"`)) {
				err = fmt.Errorf("%v", resp)
			}
			return err
		})
	}
	s.check(clients.Wait())
}

func (s *stage) runs(n int, request func(i int) object) {
	s.many(n, func(i int) (string, any) { return "POST /api/v1/runs", request(i) })
}

// api is a call below /api/v1.
func (s *stage) api(name, call string, body any, want string) way {
	return way{name: name, want: want, do: func() string { return s.Do(strings.Replace(call, " ", " /api/v1", 1), body).OK().Body }}
}

// shell is a script that calls the command.
func (s *stage) shell(name, script, want string) way {
	return way{name: name, want: want, do: func() string {
		o := apptest.Command{Dir: s.dir, Env: append(slices.Clone(s.Env), "BEADLE_URL="+s.URL, "BEADLE_KEY="+apptest.AdminKey)}.Shell(s.b, script)
		if o.Code != 0 {
			s.b.Fatalf("%s exited with %d: %.600s", script, o.Code, o.Err)
		}
		return o.Out + o.Err
	}}
}

func (s *stage) mcp(name, method string, params object, want string) way {
	client := s.With("Content-Type", "application/json").With("Accept", "application/json, text/event-stream")
	return way{name: name, want: want, do: func() string {
		return client.Do("POST /mcp", object{"jsonrpc": "2.0", "id": 1, "method": method, "params": params}).OK().Body
	}}
}

func (s *stage) openAI(name string, request object, want string) way {
	return way{name: name, want: want, do: func() string { return s.Do("POST /v1/chat/completions", request).OK().Body }}
}

// widget publishes one for an agent, and returns the client of a visitor, who is new unless named.
func (s *stage) widget(agent string) func(visitor string) *apptest.Client {
	s.Apply(`{kind: channel, name: site, type: widget, origins: ["https://shop.example"], rate_limit: 10000, address_limit: 10000, total_limit: 10000,
 target: ` + agent + "}")
	return func(visitor string) *apptest.Client {
		return s.With("Origin", "https://shop.example").With("Authorization", fmt.Sprintf("Visitor %032s", cmp.Or(visitor, rand.Text())))
	}
}

// doors are all the ways to run a target, whose answer must hold a word. A flow must have the trigger in hook.
func (s *stage) doors(target string, input any, want string) []way {
	kind, name, _ := strings.Cut(target, "/")
	arguments, text := any(object{"input": input}), fmt.Sprint(input)
	if kind == "tool" {
		encoded, err := json.Marshal(input)
		s.check(err)
		arguments, text = input, string(encoded)
	}
	s.file("input", text)
	ways := []way{
		s.api("api", "POST /runs", object{"target": target, "input": input}, `"status":"done"`),
		s.api("stream", "POST /runs", object{"target": target, "input": input, "stream": true}, want),
		s.shell("cli", "beadle run "+target+" - <input", want),
		s.mcp("mcp", "tools/call", object{"name": name, "arguments": arguments}, want),
	}
	switch kind {
	case "flow":
		sender := s.With("x-api-token", apptest.AdminKey)
		ways = append(ways, way{name: "hook", want: want, do: func() string {
			return sender.Do("POST /hooks/default/"+name+"?wait=true", object{"input_message": input}).OK().Body
		}})
	case "agent":
		visitor, messages := s.widget(name), []object{{"role": "user", "content": input}}
		ways = append(ways, s.openAI("v1", object{"model": name, "messages": messages}, want),
			s.openAI("v1-stream", object{"model": name, "messages": messages, "stream": true}, "[DONE]"),
			way{name: "widget", want: want, do: func() string {
				return visitor("").Do("POST /channels/default/site/messages", object{"text": input}).OK().Body
			}})
	}
	return ways
}

func once(w way) way {
	w.once = true
	return w
}

// numbered repeats a pattern n times, with each # as the count from 1.
func numbered(n int, pattern string) string {
	var all strings.Builder
	for i := range n {
		all.WriteString(strings.ReplaceAll(pattern, "#", fmt.Sprint(i+1)))
	}
	return all.String()
}

func prose(sentences int) string {
	return numbered(sentences, "Parcel # left the warehouse on Monday, and should arrive soon. ") + "Finished."
}

func table(rows int) string {
	return "order,item,total\n" + numbered(rows, "A#,\"A blue teapot, boxed\",#.50\n")
}

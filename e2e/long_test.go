package e2e

import (
	"fmt"
	"net/http"
	"regexp"
	"strings"
	"testing"

	"beadle/internal/apptest"
)

// narrow gives a script a context window of so many bytes.
func narrow(window int, script apptest.Script) apptest.Script {
	return func(r request) reply {
		if len(r.Body) > window {
			return reply{Status: http.StatusBadRequest, Text: "This model's maximum context length is exceeded"}
		}
		return script(r)
	}
}

var cutNotice = regexp.MustCompile(`\n\n\[Cut at byte \d+ of \d+\. To read on, call (\w+) with the id "(\w+)" and the offset (\d+)\.\]`)

// readOn is the call that the last notice in a text asks for, if there is one.
func readOn(text string) (calls []call) {
	for _, m := range cutNotice.FindAllStringSubmatch(text, -1) {
		calls = []call{{Name: m[1], Arguments: fmt.Sprintf(`{"id": %q, "offset": %s}`, m[2], m[3])}}
	}
	return calls
}

func longPage(t *testing.T, db apptest.Database, text string, script apptest.Script, fields string) world {
	w := newWorld(t, db, script)
	w.shop.Handle("/page", func(w http.ResponseWriter, _ *http.Request) { inText("%s")(w, text) })
	w.Apply(getTool("page", w.shop.URL+"/page") + "output: '{{steps.get.body}}'\n---\n" + offering("page") + fields)
	return w
}

func TestCutResultCanBeReadToItsEnd(t *testing.T) {
	onEach(t, func(t *testing.T, db apptest.Database) {
		text := strings.Repeat("語é-", 900) + "the end"
		w := longPage(t, db, text, func(r request) reply {
			results := r.Said("tool")
			switch last := r.Messages[len(r.Messages)-1]; {
			case results == nil:
				return reply{Calls: []call{{Name: "page"}}}
			case last.Role == "tool" && len(results) == 1:
				return reply{Text: "It is long."}
			case readOn(results[len(results)-1]) != nil:
				return reply{Calls: readOn(results[len(results)-1])}
			}
			return reply{Text: cutNotice.ReplaceAllString(strings.Join(results, ""), "")}
		}, "max_result: 1000")
		answered(t, w.Run(say("fetch it")), "It is long.")
		equal(t, "the tools before a cut", w.model.Requests()[0].Offered(), []string{"page"})
		answered(t, w.Run(say("read the rest")), text)
		equal(t, "fetches", w.shop.Count("/page"), 1)
	})
}

func TestCutTextOfAnotherThreadCannotBeRead(t *testing.T) {
	t.Parallel()
	w := longPage(t, apptest.SQLite(t), strings.Repeat("a", 2000), apptest.Obedient, "max_result: 1000")
	w.Run(as("u1", do("page", "{}")))
	theirs := readOn(w.model.Last().Results()[0])[0]
	w.Run(do("page", "{}"))
	concluded(t, w.Run(do(theirs.Name, theirs.Arguments)), "no text with that id")
}

func TestResultsAndFilesAreCutToFitTheWindow(t *testing.T) {
	t.Parallel()
	long := strings.Repeat("word ", 8000)
	w := longPage(t, apptest.SQLite(t), long, narrow(6000, apptest.Obedient), "")
	concluded(t, w.Run(as("", do("page", "{}"))), "read_cut_text")
	equal(t, "fetches", w.shop.Count("/page"), 1)
	concluded(t, w.Run(attach(as("", say("read")), object{"text": long})))
	contains(t, w.model.Last().Said("user")[0], "word word", "read_cut_text")
	failed(t, w.Run(as("", say(long))), "maximum context length", "shorten the input")
}

func TestOldTurnsAreSummarisedOnlyOnOverflow(t *testing.T) {
	onEach(t, func(t *testing.T, db apptest.Database) {
		number := regexp.MustCompile(`n\d+`)
		helper := apptest.NewModel(t, narrow(2500, func(r request) reply {
			return reply{Text: strings.Join(number.FindAllString(r.Said("user")[0], -1), " ")}
		}))
		w := newWorld(t, db, narrow(8000, apptest.Replies(reply{Text: "noted"})))
		w.Apply(scripted("small", helper) + "{kind: settings, name: project, models: {helper: small}}")
		const turns = 20
		var all []string
		for i := range turns {
			all = append(all, fmt.Sprint("n", i))
			answered(t, w.Run(say(all[i]+strings.Repeat(" filler", 140))), "noted")
			if i == 5 {
				equal(t, "summaries while it fits", len(helper.Requests()), 0)
			}
		}
		equal(t, "what the model knows", number.FindAllString(strings.Join(w.model.Last().Said("user"), " "), -1), all)
		if overflows := len(w.model.Requests()) - turns; overflows == 0 || overflows > turns/3 {
			t.Errorf("%d calls overflowed; a summary should serve for several turns", overflows)
		}
	})
}

func TestDeclaredWindowIsNeverExceeded(t *testing.T) {
	t.Parallel()
	w := newWorld(t, apptest.SQLite(t), apptest.Replies(reply{Text: "noted"}))
	w.Apply(scripted("main", w.model, "context_window: 1000"))
	for range 10 {
		answered(t, w.Run(say(strings.Repeat("filler ", 100))), "noted")
	}
	for _, r := range w.model.Requests() {
		if len(r.Body) > 4000 {
			t.Fatalf("a request had %d bytes", len(r.Body))
		}
	}
	failed(t, w.Run(say(strings.Repeat("filler ", 1000))), "context_window is 1000")
}

func TestMemoriesGiveWayToTheWindow(t *testing.T) {
	t.Parallel()
	w := newWorld(t, apptest.SQLite(t), apptest.Clerk)
	w.Apply(scripted("small", w.model, "context_window: 8192") + "{kind: agent, name: support, model: small, memory: {tools: true}}")
	for i := range 160 {
		w.Do("POST /api/v1/end-users/u/memories", object{"text": fmt.Sprint(i, strings.Repeat(" likes tea", 13))}).OK()
	}
	answered(t, w.Run(object{"target": "agent/support", "user": "u", "input": "forget it all"}), "You said: forget it all")
}

func TestFallbackTakesWhatCannotBeShortened(t *testing.T) {
	t.Parallel()
	w := newWorld(t, apptest.SQLite(t), apptest.Replies(reply{Text: "ok"}))
	w.Apply(scripted("small", w.model, "context_window: 2000") + "{kind: agent, name: support, model: small, fallback: [main]}")
	answered(t, w.Run(say(strings.Repeat("word ", 3000))), "ok")
}

func TestResultOutlivesItsToolsOffer(t *testing.T) {
	t.Parallel()
	w := newRefunds(t, apptest.SQLite(t), "refund")
	w.Apply(offering("refund") + "history: 4\nmax_result: 1000")
	w.Run(attach(say("read"), object{"text": strings.Repeat("a", 1500) + "THE-END"}))
	id := regexp.MustCompile(`t[0-9a-f]{10}`).FindString(w.model.Last().Body)
	asked := w.Asked(w.Run(say(apptest.Instruction("read_cut_text", `{"id":"`+id+`","offset":1000}`) + refundOf("A1", 5))))
	w.Run(say("one"))
	w.Run(say("two"))
	w.Approve(asked)
	contains(t, w.model.Last().Results()[0], "THE-END")
}

package e2e

import (
	"crypto/rand"
	"fmt"
	"io/fs"
	"net/http"
	"net/http/httptest"
	"net/http/httputil"
	"net/url"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/jackc/pgx/v5"

	"beadle/internal/apptest"
	"beadle/internal/contracts/connection/connectiontest"
)

// age makes all that has happened so far some days older.
func age(t *testing.T, db apptest.Database, days int) {
	db.Script(t, fmt.Sprintf(`UPDATE runs SET created = created - %[1]d, ended = ended - %[1]d;
		UPDATE conversations SET updated = updated - %[1]d; UPDATE batches SET ended = ended - %[1]d`, int64(days)*86400e6))
}

// onDisk returns the bytes of a data folder, or a dump of a database.
func onDisk(t *testing.T, db apptest.Database) string {
	if db.URL != "" {
		return string(dump(t, db.URL))
	}
	var all strings.Builder
	must(t, filepath.WalkDir(db.Dir, func(path string, entry fs.DirEntry, err error) error {
		if err == nil && !entry.IsDir() && !strings.HasSuffix(path, "-shm") { // closing that would drop the server's locks
			data, _ := os.ReadFile(path)
			all.Write(data)
		}
		return err
	}))
	return all.String()
}

func holds(stored, text string) bool {
	return strings.Contains(stored, text) || strings.Contains(stored, fmt.Sprintf("%x", text))
}

type pruned struct{ Traces, Files, Conversations int }

func prune(c *apptest.Client) pruned { return apptest.Decode[pruned](c.Do("POST /api/v1/prune", nil)) }

// awaitFirstPrune lets the prune that follows a start go by, which would otherwise do the work that a test counts on.
func awaitFirstPrune(t *testing.T, db apptest.Database) { db.AwaitJob(t, "prune") }

func keeping(fields string) string {
	return "{kind: settings, name: project, retention: {" + fields + "}}"
}

func TestEachRuleOfRetentionTakesItsOwn(t *testing.T) {
	onEach(t, func(t *testing.T, db apptest.Database) {
		w := newRealWorld(t, db, apptest.Obedient)
		awaitFirstPrune(t, db)
		w.Apply(refundTool(w.shop) + "---\n" + offering(largeRefund) + "---\n{kind: tool, name: files, type: files}\n---\n" + fmt.Sprintf(siteWidget, ""))
		old := w.Run(say("an old word"))
		written := onSavedFiles(w.Client, object{"action": "write", "path": "a.txt", "content": "kept"})
		waiting := w.Run(withField(do("refund", refundBody("B2", 80)), "thread", "waits"))
		visitor(w.Client, "a").Do("POST "+widgetPath+"messages", object{"text": "from the site"}).OK()
		startBatch(t, w.Client, "agent/support", "input\nrow\n", nil).reaches("done", batchCounts{Done: 1})
		age(t, db, 40)
		equal(t, "by default", prune(w.Client), pruned{})

		w.Apply(keeping("trace_days: 30, file_days: 60, conversation_days: 90"))
		equal(t, "after 40 days", prune(w.Client), pruned{Traces: 4})
		left := w.Get(old.ID)
		equal(t, "what is left", fmt.Sprint(left.Status, left.Text(), left.Usage, trace(w.Client, old.ID)), fmt.Sprint("done", "", old.Usage, []string{}))
		contains(t, w.Do("GET /api/v1/runs/"+old.ID, nil).OK().Body, `"erased":true`)
		w.Do("PUT /api/v1/runs/"+old.ID+"/feedback", object{"thumb": "down", "comment": "an old word"}).OK()
		lacks(t, "a late comment", w.Do("GET /api/v1/runs/"+old.ID+"/feedback", nil).OK().Body, "an old word")
		equal(t, "batches", len(apptest.Items[object](w.Do("GET /api/v1/batches", nil))), 0)
		equal(t, "the file", w.Do("GET "+strings.TrimPrefix(written.Files[0].URL, w.URL), nil).OK().Body, "kept")
		w.Run(say("again"))
		equal(t, "the history", w.model.Last().Said("user"), []string{"an old word", "again"})

		age(t, db, 55)
		prune(w.Client)
		w.Do("GET "+strings.TrimPrefix(written.Files[0].URL, w.URL), nil).Refused(http.StatusNotFound)
		equal(t, "the site's messages", shownTo(visitor(w.Client, "a"), ""), nil)
		w.Run(say("once more"))
		equal(t, "the history of a thread that is in use", len(w.model.Last().Said("user")), 3)

		concluded(t, w.Approve(w.Asked(w.Get(waiting.ID))), "refunded 80")
		equal(t, "for a run that has only just ended", prune(w.Client), pruned{})
		age(t, db, 91)
		w.Kill()
		if w.Start(); db.URL != "" { // where the dead node is still River's leader for a while
			prune(w.Client)
		}
		apptest.Eventually(t, "the rest to go", func() bool {
			stored := onDisk(t, db)
			return !holds(stored, "an old word") && !holds(stored, "refunded 80")
		})
		w.Run(say("anew"))
		equal(t, "the history", w.model.Last().Said("user"), []string{"anew"})
	})
}

func TestRetentionGivesTheDiskBack(t *testing.T) {
	onEach(t, func(t *testing.T, db apptest.Database) {
		w := newRealWorld(t, db, apptest.Replies(reply{Text: "ok"}))
		awaitFirstPrune(t, db)
		w.Apply(keeping("trace_days: 1, file_days: 1, conversation_days: 1"))
		size := func() int {
			if db.URL != "" {
				return apptest.Ask[int](t, db.URL, "SELECT pg_database_size(current_database())")
			}
			return len(onDisk(t, db))
		}
		empty := size()
		for i := range 40 {
			var text strings.Builder
			for range 2000 {
				text.WriteString(rand.Text())
			}
			answered(t, w.Run(attach(withField(say(text.String()), "thread", fmt.Sprint(i)), object{"file_name": "a.txt", "text": text.String()})), "ok")
		}
		full := size()
		age(t, db, 2)
		contains(t, apptest.Command{Env: w.Env}.OK(t, "prune", "--compact"), "trace_days: 40")
		equal(t, "it took room", full-empty > 5<<20, true)
		apptest.Eventually(t, "the room to be given back", func() bool { // Postgres keeps what another test's transaction might see
			w.Do("POST /api/v1/prune", object{"compact": true}).OK()
			return size()-empty < (full-empty)/5
		})
	})
}

func TestErasureLeavesNothingOfAUser(t *testing.T) {
	onEach(t, func(t *testing.T, db apptest.Database) {
		w := newRealWorld(t, db, apptest.Obedient)
		w.Apply(refundTool(w.shop) + "---\n" + offering(largeRefund, "files") + "memory: {inject: all}\nbudget: {daily_user_tokens: 100000}\n---\n" +
			"{kind: tool, name: files, type: files}\n---\n{kind: knowledge, name: policies}\n---\n" + fmt.Sprintf(siteWidget, "") + "\n---\n" +
			drawn("keep", `index: {type: sink, use: knowledge/policies, name: "{{user}}.md"}`, "start index end"))
		links := map[string]string{}
		for _, name := range []string{"a", "b"} {
			word := strings.Repeat(name, 3) + "-private"
			said := visitor(w.Client, name)
			said.Do("POST "+widgetPath+"messages", object{"text": word}).OK()
			user := firstCustomer(w.Client)
			theirs := func(r object) object { return withField(withField(r, "user", user), "thread", "thread of "+word) }
			first := w.Run(attach(theirs(say(word)), object{"file_name": "a.txt", "text": word}))
			w.Do("PUT /api/v1/runs/"+first.ID+"/feedback", object{"thumb": "down", "comment": word}).OK()
			w.Do("POST /api/v1/replays", object{"target": "agent/support", "conversations": 1, "wait": true}).OK()
			links[name] = w.Run(theirs(do("files", asJSON(object{"action": "write", "path": "b.txt", "content": word})))).Files[0].URL
			equal(t, "status", w.Run(theirs(do("refund", refundBody(word, 80)))).Status, "waiting")
			concluded(t, w.Run(withField(toFlow("keep", word), "user", user)))
			startBatch(t, w.Client, "agent/support", "input\n"+word+"\n", object{"user": user}).reaches("done", batchCounts{Done: 1})
			w.Do("POST "+endUsers+"/"+user+"/memories", object{"text": word}).OK()
		}
		gone, cost := firstCustomer(w.Client), w.Do("GET /api/v1/runs", nil).OK()
		equal(t, "it is stored", holds(onDisk(t, db), "bbb-private"), true)
		apptest.Command{Env: w.Env}.OK(t, "profile", "erase", gone)

		stored := onDisk(t, db)
		equal(t, "the erased user's, and the other's", []bool{holds(stored, "bbb-private"), holds(stored, "aaa-private")}, []bool{false, true})
		equal(t, "runs", len(w.Runs()), len(apptest.Items[object](cost)))
		for _, list := range []string{"runs", "threads", "conversations", "end-users", "approvals", "feedback", "eval-runs", "errors"} {
			lacks(t, list, w.Do("GET /api/v1/"+list, nil).OK().Body, gone)
		}
		equal(t, "their messages", shownTo(visitor(w.Client, "b"), ""), nil)
		equal(t, "pending approvals", len(w.Approvals("status=pending")), 1)
		equal(t, "batches", len(apptest.Items[object](w.Do("GET /api/v1/batches", nil))), 1)
		equal(t, "documents", len(world{Node: &apptest.Node{Client: w.Client}}.search("private", object{})), 1)
		w.Do("GET "+strings.TrimPrefix(links["b"], w.URL), nil).Refused(http.StatusNotFound)
		w.Do("GET "+strings.TrimPrefix(links["a"], w.URL), nil).OK()
		equal(t, "the audit log", w.Audit("profile.erase")[0].Subject, gone)
	})
}

func TestErasureDropsCallbacksThatAreStillDue(t *testing.T) {
	onEach(t, func(t *testing.T, db apptest.Database) {
		p, shop := apptest.Spawn(t, db), apptest.NewShop(t)
		shop.Handle("/done", func(w http.ResponseWriter, _ *http.Request) { w.WriteHeader(http.StatusBadGateway) })
		p.Apply(triggered("fails", callingBack(shop.URL+"/done")+`, map: {user: "{{body.user}}", thread: "{{body.word}}"}`, "type: tool, use: page, with: {}") +
			getTool("page", shop.URL+"/done"))
		for _, user := range []string{"a", "b"} {
			equal(t, "status", hooked(senderTo(p.Client), "fails", object{"user": user, "word": user + "-private"}).Status, "failed")
		}
		p.Do("DELETE "+endUsers+"/b", nil).OK()
		equal(t, "the erased user's thread is stored", holds(onDisk(t, db), "b-private"), false)
		db.Script(t, "CREATE TABLE others (n BIGINT CHECK (n = 1)); INSERT INTO others SELECT COUNT(*) FROM river_job WHERE kind = 'call_back'")
	})
}

func TestErasureEmptiesTheirFoldersInAConnection(t *testing.T) {
	t.Parallel()
	w, dir := withShelf(t, apptest.SQLite(t), "", "{kind: tool, name: files, type: files, connection: shelf, per_thread: true}")
	for _, user := range []string{"a", "b"} {
		for thread, name := range map[string]string{"": "in/a.txt", user: ".in/.a.txt"} {
			write := direct("files", object{"action": "write", "path": name, "content": user + "-private"})
			concluded(t, w.Run(withField(withField(write, "user", user), "thread", thread)))
		}
	}
	w.Do("DELETE "+endUsers+"/b", nil).OK()
	left := onDisk(t, apptest.Database{Dir: dir})
	equal(t, "the erased user's files, and the other's", []int{strings.Count(left, "b-private"), strings.Count(left, "a-private")}, []int{0, 2})
}

func TestRetentionEmptiesTheFoldersOfIdleThreads(t *testing.T) {
	t.Parallel()
	db := apptest.SQLite(t)
	w, dir := withShelf(t, db, "", "{kind: tool, name: files, type: files, connection: shelf, per_thread: true, trusted: true}")
	write := func(thread, name string) {
		concluded(t, w.Run(withField(direct("files", object{"action": "write", "path": name + ".txt", "content": "<" + name + ">"}), "thread", thread)))
	}
	left := func() []string {
		return regexp.MustCompile(`<\w+>`).FindAllString(onDisk(t, apptest.Database{Dir: dir}), -1)
	}
	must(t, os.WriteFile(filepath.Join(dir, "theirs"), []byte("<theirs>"), 0o600))
	write("", "alone")
	write("idle", "idle")
	write("busy", "early")
	age(t, db, 40)
	write("busy", "late")

	w.Apply(keeping("trace_days: 30, file_days: 30, conversation_days: 30"))
	prune(w.Client)
	equal(t, "files without folder_days", len(left()), 5)
	w.Apply(keeping("folder_days: 30"))
	prune(w.Client)
	equal(t, "while one thread is in use", slices.Sorted(slices.Values(left())), []string{"<early>", "<late>", "<theirs>"})
	age(t, db, 40)
	prune(w.Client)
	equal(t, "once that is idle too", left(), []string{"<theirs>"})
}

func TestDroppingTheOriginalsDoesNotUndoAnErasure(t *testing.T) {
	t.Parallel()
	db := apptest.Postgres(t)
	w := newWorld(t, db, apptest.Replies(reply{Text: "ok"}), "guardrails: [g]\n---\n{kind: guardrail, name: g, words: {list: [falcon], action: mask}}")
	answered(t, w.Run(say("falcon is b-private")), "ok")

	erasure, err := pgx.Connect(t.Context(), db.URL) // which has yet to commit when the job reads the steps
	must(t, err)
	defer erasure.Close(t.Context())
	_, err = erasure.Exec(t.Context(), `BEGIN; UPDATE runs SET status = status; UPDATE steps SET content = '{"withheld":true,"erased":true}'`)
	must(t, err)
	apptest.Exec(t, db.URL, "UPDATE river_job SET state = 'available', scheduled_at = now() WHERE kind = 'erase_originals'")
	apptest.Eventually(t, "the job to wait for it", func() bool {
		return apptest.Ask[bool](t, db.URL, "SELECT COUNT(*) > 0 FROM pg_stat_activity WHERE datname = current_database() AND wait_event_type = 'Lock'")
	})
	_, err = erasure.Exec(t.Context(), "COMMIT")
	must(t, err)
	apptest.Eventually(t, "the job to end", func() bool {
		return apptest.Ask[bool](t, db.URL, "SELECT COUNT(*) = 0 FROM river_job WHERE kind = 'erase_originals' AND finalized_at IS NULL")
	})
	equal(t, "steps with content", apptest.Ask[int](t, db.URL, "SELECT COUNT(*) FROM steps WHERE content LIKE '%b-private%'"), 0)
}

func TestAThreadThatComesBackDuringAPruneKeepsItsFolder(t *testing.T) {
	t.Parallel()
	endpoint, prefix := connectiontest.Bucket(t)
	bucket, err := url.Parse(endpoint)
	must(t, err)
	var meanwhile atomic.Pointer[func()]
	slow := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if do := meanwhile.Swap(nil); do != nil {
			(*do)()
		}
		httputil.NewSingleHostReverseProxy(bucket).ServeHTTP(w, r)
	}))
	t.Cleanup(slow.Close)
	db := apptest.SQLite(t)
	w := withFlows(t, db, apptest.Obedient, awsAt(slow.URL)+fmt.Sprintf(`
---
{kind: connection, name: shared, type: s3, bucket: %s, prefix: %q, trusted: true}
---
{kind: tool, name: files, type: files, connection: shared, trusted: true}`, connectiontest.BucketName, prefix))
	awaitFirstPrune(t, db)
	on := func(input object) apptest.Run { return w.Run(withField(direct("files", input), "thread", "t")) }
	concluded(t, on(object{"action": "write", "path": "old.txt", "content": "x"}))
	age(t, db, 40)
	w.Apply(keeping("folder_days: 30"))
	meanwhile.Store(new(func() { on(object{"action": "write", "path": "new.txt", "content": "x"}) }))
	prune(w.Client)
	concluded(t, on(object{"action": "list"}), "new.txt", "old.txt")
	age(t, db, 40)
	prune(w.Client)
	lacks(t, "the folder once it is idle again", on(object{"action": "list"}).Text(), ".txt")
}

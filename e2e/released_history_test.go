package e2e

import (
	"path/filepath"
	"testing"

	"beadle/internal/apptest"
)

// olderRuns adds a test and a failure, which no saved database has, as they were stored before the error log.
const olderRuns = `
INSERT INTO runs (id, project, root, target, revision, thread, end_user, status, steps, created, ended) VALUES
('run_01', 'default', 'run_01', 'agent/old@1', 1, '', '', 'done', 2, 1, 2),
('run_02', 'default', 'run_02', 'agent/old@1', 1, '', '', 'failed', 2, 3, 4);
INSERT INTO steps (run, path, attempt, seq, kind, status, source, outside, started, ended, input_tokens, output_tokens, cost, format, content)
SELECT column1, column2, 1, column3, column2, column4, 'agent/old@1', FALSE, 1, 2, 0, 0, 0, 1, CAST(column5 AS :BYTES) FROM (VALUES
('run_01', 'start', 1, 'done', '{"input":{"input":"hi","via":"api","caller":"key/a","simulate":true}}'),
('run_01', 'end', 2, 'done', '{"output":"hello"}'),
('run_02', 'start', 1, 'done', '{"input":{"input":{"simulate":true},"via":"api","caller":"key/a"}}'),
('run_02', 'end', 2, 'failed', '{"error":"it broke"}')) made`

func TestOlderRunsEnterTheHistory(t *testing.T) {
	t.Parallel()
	saved, err := filepath.Glob(filepath.Join(savedDir, "001*"))
	must(t, err)
	equal(t, "saved databases", len(saved), 2)
	for _, path := range saved {
		t.Run(filepath.Base(path), func(t *testing.T) {
			t.Parallel()
			db := restore(t, path)
			db.Script(t, olderRuns)
			p := apptest.NewProcess(t, db)
			// Its unfinished runs go on, and may reach only a scripted model.
			p.Env = append(p.Env, "HTTP_PROXY="+apptest.NewModel(t, apptest.Clerk).URL, "BEADLE_ALLOW_NET=")
			p.Start()
			equal(t, "the tests", apptest.All[struct{ ID string }](p.Client, "/api/v1/runs?test=true"), []struct{ ID string }{{"run_01"}})
			equal(t, "the error log", errorLog(p.Client), []errorEntry{{"run", "agent/old@1", "it broke", "run_02", ""}})
		})
	}
}

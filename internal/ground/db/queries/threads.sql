-- name: AddThread :execrows
-- Apart from HoldThread, since most threads are new, and RETURNING is slow on SQLite.
INSERT INTO threads (project, id, end_user, holder, first_run) VALUES ($1, $2, $3, $4, COALESCE($4, '')) ON CONFLICT DO NOTHING;

-- name: HoldThread :one
-- Makes the thread if it is new, and gives it to @holder if nobody has it.
INSERT INTO threads (project, id, end_user, holder, first_run) VALUES ($1, $2, $3, $4, COALESCE($4, ''))
ON CONFLICT (project, id) DO UPDATE SET holder = COALESCE(threads.holder, excluded.holder)
RETURNING end_user, holder, position, outside, first_run, EXISTS (SELECT 1 FROM runs WHERE runs.id = first_run AND test) AS began_as_test;

-- name: GetThread :one
SELECT end_user, holder, position, outside FROM threads WHERE project = $1 AND id = $2;

-- name: LeaveThread :one
-- Frees the thread if @run holds it, and locks it either way.
UPDATE threads
SET holder = NULLIF(holder, CAST(@run AS TEXT)), position = position + 1, outside = outside OR @outside
WHERE project = @project AND id = @id
RETURNING holder, position;

-- name: FirstQueued :one
SELECT id FROM runs WHERE project = $1 AND thread = $2 AND status = 'queued' ORDER BY id LIMIT 1;

-- name: DequeueRun :execrows
UPDATE runs SET status = 'running' WHERE id = $1 AND status = 'queued';

-- name: AddTurn :exec
INSERT INTO turns (project, thread, position, run, messages) VALUES ($1, $2, $3, $4, $5);

-- name: DeleteTurn :exec
DELETE FROM turns WHERE project = $1 AND thread = $2 AND position = $3;

-- name: ListTurns :many
SELECT position, messages FROM turns
WHERE project = @project AND thread = @thread AND run <> @but_run
ORDER BY position DESC LIMIT CAST(@most AS BIGINT);

-- name: GetTurnOfRun :one
SELECT turns.messages FROM runs
JOIN turns ON turns.project = runs.project AND turns.thread = runs.thread AND turns.run = runs.id
WHERE runs.project = $1 AND runs.id = $2 ORDER BY turns.position DESC LIMIT 1;

-- name: LockThreadOfRun :exec
UPDATE threads SET position = threads.position
WHERE threads.project = (SELECT r.project FROM runs r WHERE r.id = $1)
  AND threads.id = (SELECT r.thread FROM runs r WHERE r.id = $1);

-- name: GetFirstRequest :one
SELECT run, content FROM steps WHERE path = 'start'
AND run = (SELECT first_run FROM threads WHERE project = $1 AND id = $2);

-- name: CountRealRuns :one
-- Counts those of a thread that are not tests.
SELECT (SELECT COUNT(*) FROM threads t JOIN runs r ON r.id = t.first_run WHERE t.project = @project AND t.id = @thread AND NOT r.test)
  + (SELECT COUNT(*) FROM runs r WHERE r.project = @project AND r.thread = @thread AND r.later AND NOT r.test);

-- name: CountQueued :one
SELECT COUNT(*) FROM runs WHERE project = $1 AND thread = $2 AND status = 'queued';

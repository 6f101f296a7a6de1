-- name: AddRun :execrows
-- Adds no row when the idempotency key has been used, or the project is paused.
INSERT INTO runs (id, project, parent, root, target, revision, thread, end_user, idempotency_key, status, owner, created, test, later)
SELECT $1, $2, $3, $4, $5, $6, $7, $8, $9, $10, $11, $12, $13, $14
WHERE NOT EXISTS (SELECT 1 FROM projects WHERE projects.id = $2 AND paused)
ON CONFLICT DO NOTHING;

-- name: FindRunByKey :one
SELECT id FROM runs WHERE project = $1 AND idempotency_key = $2;

-- name: FreeKey :exec
UPDATE runs SET idempotency_key = NULL WHERE id = $1;

-- name: GetRun :one
SELECT sqlc.embed(runs), steps.content FROM runs
LEFT JOIN steps ON steps.run = runs.id AND steps.path = 'end' AND steps.seq = runs.steps
WHERE runs.project = $1 AND runs.id = $2;

-- name: AdvanceRun :execrows
-- The fence: changes no row once the run has changed hands. With @undisturbed it also changes none if
-- the run is cancelled or paused, which spares the usual commit a RETURNING, slow on SQLite.
UPDATE runs SET steps = @steps, input_tokens = @input_tokens, output_tokens = @output_tokens, cost = @cost
WHERE runs.id = @id AND epoch = @epoch AND NOT (CAST(@undisturbed AS BOOLEAN)
    AND (cancelled OR (SELECT paused FROM projects WHERE projects.id = runs.project)));

-- name: SettleRun :execrows
-- Fenced like AdvanceRun. The run has no owner afterwards.
UPDATE runs SET steps = $3, input_tokens = $4, output_tokens = $5, cost = $6,
                status = $7, ended = $8, owner = NULL, epoch = epoch + 1
WHERE id = $1 AND epoch = $2;

-- name: GetDisturbances :one
SELECT cancelled, signals, paused FROM runs JOIN projects ON projects.id = runs.project WHERE runs.id = $1;

-- name: SignalRun :one
UPDATE runs SET signals = signals + 1 WHERE id = $1 AND ended IS NULL
RETURNING project, thread, status;

-- name: SetRunStatus :exec
UPDATE runs SET status = $2 WHERE id = $1;

-- name: SetRunPosition :exec
UPDATE runs SET position = $2 WHERE id = $1;

-- name: CancelRun :exec
UPDATE runs SET cancelled = TRUE WHERE project = $1 AND id = $2 AND ended IS NULL;

-- name: ClaimRun :one
-- A cancelled run is claimed wherever it stands, so that it can end.
UPDATE runs SET owner = $2, epoch = epoch + 1, status = 'running'
WHERE id = $1 AND owner IS NULL AND ended IS NULL AND (status = 'running' OR cancelled)
RETURNING *;

-- name: ReleaseRun :execrows
UPDATE runs SET owner = NULL, epoch = epoch + 1 WHERE id = $1 AND epoch = $2;

-- name: ListRunning :many
SELECT id, project, owner, epoch, cancelled, test FROM runs WHERE status = 'running';

-- name: AddStep :execrows
-- Ignores a repeat, which follows a commit whose answer was lost.
INSERT INTO steps (run, path, attempt, seq, kind, status, source, outside, started, ended,
                   input_tokens, output_tokens, cost, format, content)
VALUES ($1, $2, $3, $4, $5, $6, $7, $8, $9, $10, $11, $12, $13, $14, $15)
ON CONFLICT DO NOTHING;

-- name: MaskStep :exec
UPDATE steps SET content = $4 WHERE run = $1 AND path = $2 AND attempt = $3;

-- name: ListSteps :many
SELECT * FROM steps WHERE run = @run AND seq > @after AND seq <= @through ORDER BY seq;

-- name: Beat :exec
INSERT INTO nodes (id, beat) VALUES ($1, 1) ON CONFLICT (id) DO UPDATE SET beat = nodes.beat + 1;

-- name: ListNodes :many
SELECT * FROM nodes;

-- name: DeleteNode :exec
DELETE FROM nodes WHERE id = $1;

-- name: GetOwner :one
SELECT owner, ended FROM runs WHERE id = $1;

-- name: ReviveRun :execrows
-- Makes room for one more step.
UPDATE runs SET status = 'waiting', ended = NULL, cancelled = FALSE, steps = steps + 1
WHERE id = $1 AND status = 'failed' AND steps = $2;

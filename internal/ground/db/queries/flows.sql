-- name: GetContext :one
SELECT context FROM threads WHERE project = $1 AND id = $2;

-- name: SetContext :exec
UPDATE threads SET context = $3 WHERE project = $1 AND id = $2;

-- name: AddEvent :exec
INSERT INTO events (run, id, name, created, sealed) VALUES ($1, $2, $3, $4, $5) ON CONFLICT DO NOTHING;

-- name: CountUntakenEvents :one
SELECT COUNT(*) FROM events WHERE run = $1 AND NOT taken;

-- name: ListUntakenEvents :many
SELECT id, sealed FROM events WHERE run = $1 AND name = $2 AND NOT taken ORDER BY created, id LIMIT 1000;

-- name: TakeEvent :exec
UPDATE events SET taken = TRUE, sealed = '' WHERE run = $1 AND id = $2;

-- name: DeleteEvents :exec
-- A failed run keeps them, since it may be retried.
DELETE FROM events WHERE run = $1 AND (SELECT status FROM runs WHERE runs.id = $1) <> 'failed';

-- name: MarkFile :exec
INSERT INTO marked_files (project, digest) VALUES ($1, $2) ON CONFLICT DO NOTHING;

-- name: CountMarkedFiles :one
SELECT COUNT(*) FROM marked_files WHERE project = $1 AND digest = $2;

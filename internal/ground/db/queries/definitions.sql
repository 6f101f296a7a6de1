-- name: ListLatest :many
SELECT * FROM versions
WHERE project = @project AND since <= @revision AND (until IS NULL OR until > @revision);

-- name: GetVersion :one
SELECT * FROM versions WHERE project = $1 AND kind = $2 AND name = $3 AND version = $4;

-- name: ListVersions :many
SELECT version, author, created FROM versions
WHERE project = $1 AND kind = $2 AND name = $3 ORDER BY version DESC;

-- name: ListLastNumbers :many
-- Deleted definitions count, so that a number is never used twice.
SELECT kind, name, CAST(MAX(version) AS BIGINT) AS version FROM versions
WHERE project = $1 GROUP BY kind, name;

-- name: AddVersion :exec
INSERT INTO versions (project, kind, name, version, since, source, spec, author, limited, edition, created)
VALUES ($1, $2, $3, $4, $5, $6, $7, $8, $9, $10, $11);

-- name: RetireLatest :exec
UPDATE versions SET until = $4 WHERE project = $1 AND kind = $2 AND name = $3 AND until IS NULL;

-- name: RewordLatest :exec
UPDATE versions SET source = $4 WHERE project = $1 AND kind = $2 AND name = $3 AND until IS NULL;

-- name: GetDraft :one
SELECT * FROM drafts WHERE project = $1 AND kind = $2 AND name = $3;

-- name: ListDrafts :many
SELECT * FROM drafts WHERE project = $1;

-- name: SaveDraft :one
-- A new draft's edits count on from the clock, so that no number from an earlier draft comes again.
INSERT INTO drafts (project, kind, name, edit, source, author, updated, version)
VALUES (@project, @kind, @name, @updated, @source, @author, @updated, @version)
ON CONFLICT (project, kind, name) DO UPDATE
SET edit = drafts.edit + 1, source = excluded.source, author = excluded.author, updated = excluded.updated,
    version = COALESCE(excluded.version, CASE WHEN drafts.edit = CAST(@base AS BIGINT) THEN drafts.version END)
RETURNING *;

-- name: DeleteDraft :execrows
-- A zero @edit deletes whichever edit is there.
DELETE FROM drafts
WHERE project = @project AND kind = @kind AND name = @name AND CAST(@edit AS BIGINT) IN (0, edit);

-- name: ListSynced :many
SELECT kind, name, digest FROM synced WHERE project = $1;

-- name: SetSynced :exec
INSERT INTO synced (project, kind, name, digest) VALUES ($1, $2, $3, $4)
ON CONFLICT (project, kind, name) DO UPDATE SET digest = excluded.digest;

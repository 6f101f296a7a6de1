-- name: LockProfile :one
-- Makes the profile, with the fields in @sealed, if it is new, and locks it either way.
INSERT INTO profiles (project, end_user, sealed, updated) VALUES ($1, $2, $3, $4)
ON CONFLICT (project, end_user) DO UPDATE SET updated = excluded.updated
RETURNING sealed;

-- name: GetProfile :one
SELECT sealed FROM profiles WHERE project = $1 AND end_user = $2;

-- name: SetProfile :exec
UPDATE profiles SET sealed = $3 WHERE project = $1 AND end_user = $2;

-- name: DeleteProfile :exec
DELETE FROM profiles WHERE project = $1 AND end_user = $2;

-- name: ListProfiles :many
SELECT p.end_user, p.updated,
    (SELECT COUNT(*) FROM memories m WHERE m.project = p.project AND m.end_user = p.end_user) AS memories
FROM profiles p WHERE p.project = @project AND p.end_user > @after
ORDER BY p.end_user LIMIT CAST(@most AS BIGINT);

-- name: SaveMemory :exec
INSERT INTO memories (project, end_user, id, sealed, outside, updated) VALUES ($1, $2, $3, $4, $5, $6)
ON CONFLICT (project, end_user, id) DO UPDATE
SET sealed = excluded.sealed, outside = excluded.outside, updated = excluded.updated;

-- name: ListMemories :many
SELECT id, sealed, outside, updated FROM memories WHERE project = $1 AND end_user = $2 ORDER BY updated, id;

-- name: CountMemories :one
SELECT COUNT(*) FROM memories WHERE project = $1 AND end_user = $2;

-- name: DeleteMemory :execrows
DELETE FROM memories WHERE project = $1 AND end_user = $2 AND id = $3;

-- name: DeleteMemories :exec
DELETE FROM memories WHERE project = $1 AND end_user = $2;

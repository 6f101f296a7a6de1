-- name: AddKey :exec
INSERT INTO api_keys (id, project, name, digest, scopes, created, expires, maker)
VALUES ($1, $2, $3, $4, $5, $6, $7, $8);

-- name: FindKey :one
SELECT k.id, k.project, k.name, k.scopes, k.expires, k.maker, m.role AS maker_role
FROM api_keys k LEFT JOIN members m ON m.project = k.project AND m.email = k.maker
WHERE k.digest = $1;

-- name: ListKeys :many
SELECT * FROM api_keys WHERE project = $1 ORDER BY id;

-- name: DeleteKey :one
DELETE FROM api_keys WHERE project = $1 AND id = $2 RETURNING *;

-- name: DeleteKeysOf :execrows
DELETE FROM api_keys WHERE project = $1 AND maker = $2;

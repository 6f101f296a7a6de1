-- name: ListProjectsWithSettings :many
SELECT project FROM versions WHERE kind = 'settings' AND until IS NULL;

-- name: GetPruned :one
SELECT through FROM pruned WHERE project = $1 AND rule = $2;

-- name: SetPruned :exec
INSERT INTO pruned (project, rule, through) VALUES ($1, $2, $3) ON CONFLICT (project, rule) DO UPDATE SET through = excluded.through;

-- name: ListSpared :many
SELECT runs.* FROM spared JOIN runs ON runs.id = spared.run
WHERE spared.project = @project AND rule = @rule AND run > @after AND ended < CAST(@before AS BIGINT) ORDER BY run LIMIT 200;

-- name: ListRunsAfter :many
SELECT * FROM runs WHERE project = @project AND id > @after ORDER BY id LIMIT 200;

-- name: ListRunsOfUser :many
SELECT * FROM runs WHERE project = @project AND end_user = @end_user AND end_user <> '' AND id > @after ORDER BY id LIMIT 200;

-- name: ListEvalRuns :many
SELECT * FROM runs WHERE project = $1 AND test AND substr(target, 1, 5) = 'eval/';

-- name: HoldEndedRun :execrows
-- Keeps the run from being retried until the transaction ends.
UPDATE runs SET status = status WHERE id = $1 AND ended IS NOT NULL;

-- name: DeleteOldFailures :exec
DELETE FROM failures WHERE project = @project AND path = '' AND created < @before;

-- name: ListIdleConversations :many
SELECT thread, seq FROM conversations c WHERE c.project = @project AND updated < @before
AND NOT EXISTS (SELECT 1 FROM messages m WHERE m.project = c.project AND m.thread = c.thread AND m.status = 'queued')
AND NOT EXISTS (SELECT 1 FROM runs r WHERE r.project = c.project AND r.thread = c.thread AND r.status = 'waiting' AND r.status IN ('waiting', 'failed', 'cancelled'))
LIMIT 200;

-- name: ListConversationsOfUser :many
SELECT thread FROM conversations WHERE project = $1 AND end_user = $2 AND end_user <> '';

-- name: ListSentForUser :many
-- What the user's runs have sent to others.
SELECT messages.* FROM messages JOIN runs ON runs.id = messages.run
WHERE messages.project = $1 AND runs.end_user = $2 AND runs.end_user <> '';

-- name: DeleteMessage :exec
DELETE FROM messages WHERE project = $1 AND thread = $2 AND seq = $3;

-- name: DeleteEmptyConversation :exec
DELETE FROM conversations WHERE conversations.project = $1 AND conversations.thread = $2
AND NOT EXISTS (SELECT 1 FROM messages m WHERE m.project = $1 AND m.thread = $2);

-- name: ListDocumentsOfUser :many
SELECT base, name FROM documents WHERE project = $1 AND end_user = $2 AND end_user <> '';

-- name: DeleteAccountsOf :exec
-- A user's account is named user/ID, or KIND/NAME/ID.
DELETE FROM accounts WHERE accounts.project = @project AND (accounts.name = 'user/' || CAST(@end_user AS TEXT) OR accounts.name IN (
    SELECT v.kind || '/' || v.name || '/' || CAST(@end_user AS TEXT) FROM versions v WHERE v.project = @project));

-- name: DeleteOldAccounts :exec
DELETE FROM accounts WHERE day < $1;

-- name: DoubtUnfinished :exec
-- A doubt that names no tool is about them all.
INSERT INTO doubts (project, conversation, tool, request)
SELECT project, id, '', '' FROM runs WHERE ended IS NULL ON CONFLICT DO NOTHING;

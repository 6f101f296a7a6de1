-- name: ListProjectIDs :many
SELECT id FROM projects ORDER BY id;

-- name: LockMembers :execrows
-- Makes changes to a project's members take turns.
UPDATE projects SET created = created WHERE id = $1;

-- name: AddUser :execrows
INSERT INTO users (email, name, password, verified, created) VALUES ($1, $2, $3, $4, $5)
ON CONFLICT DO NOTHING;

-- name: GetUser :one
SELECT * FROM users WHERE email = $1;

-- name: LockUser :one
-- Makes changes to the ways into an account take turns.
UPDATE users SET created = created WHERE email = $1 RETURNING *;

-- name: SetCredentials :exec
UPDATE users SET password = $2, verified = $3 WHERE email = $1;

-- name: AddIdentity :execrows
INSERT INTO identities (issuer, subject, email) VALUES ($1, $2, $3) ON CONFLICT DO NOTHING;

-- name: FindIdentity :one
SELECT email FROM identities WHERE issuer = $1 AND subject = $2;

-- name: DeleteIdentities :exec
DELETE FROM identities WHERE email = $1;

-- name: AddMember :exec
INSERT INTO members (project, email, role) VALUES ($1, $2, $3);

-- name: GetRole :one
SELECT role FROM members WHERE project = $1 AND email = $2;

-- name: SetRole :exec
UPDATE members SET role = $3 WHERE project = $1 AND email = $2;

-- name: DeleteMember :exec
DELETE FROM members WHERE project = $1 AND email = $2;

-- name: CountOwners :one
SELECT count(*) FROM members WHERE project = $1 AND role = 'owner';

-- name: ListMembers :many
SELECT u.email, u.name, u.verified, m.role FROM members m JOIN users u ON u.email = m.email
WHERE m.project = $1 ORDER BY m.email;

-- name: ListMemberships :many
SELECT project, role FROM members WHERE email = $1 ORDER BY project;

-- name: AddInvitation :execrows
INSERT INTO invitations (id, project, email, role, digest, maker, expires)
VALUES ($1, $2, $3, $4, $5, $6, $7) ON CONFLICT DO NOTHING;

-- name: FindInvitation :one
SELECT * FROM invitations WHERE digest = $1 AND expires > $2;

-- name: ListInvitations :many
SELECT * FROM invitations WHERE project = $1 AND expires > $2 ORDER BY id;

-- name: CountInvitationsTo :one
SELECT count(*) FROM invitations WHERE email = $1 AND expires > $2;

-- name: DeleteInvitation :one
DELETE FROM invitations WHERE project = $1 AND id = $2 RETURNING *;

-- name: DeleteInvitationsOf :exec
DELETE FROM invitations WHERE project = $1 AND (email = $2 OR maker = $2);

-- name: DeleteExpiredInvitations :exec
DELETE FROM invitations WHERE project = $1 AND expires <= $2;

-- name: AddSession :exec
INSERT INTO sessions (digest, email, expires) VALUES ($1, $2, $3);

-- name: FindSession :many
-- Returns a row for each of the user's projects, or one with none.
SELECT s.email, m.project, m.role FROM sessions s LEFT JOIN members m ON m.email = s.email
WHERE s.digest = $1 AND s.expires > $2;

-- name: DeleteSession :exec
DELETE FROM sessions WHERE digest = $1;

-- name: DeleteOtherSessions :exec
DELETE FROM sessions WHERE email = $1 AND digest <> $2;

-- name: DeleteExpiredSessions :exec
DELETE FROM sessions WHERE email = $1 AND expires <= $2;

-- name: AddGuess :one
INSERT INTO guesses (email, tries, expires) VALUES ($1, 1, $2)
ON CONFLICT (email) DO UPDATE SET tries = guesses.tries + 1
RETURNING tries, expires;

-- name: DeleteGuesses :exec
DELETE FROM guesses WHERE email = $1;

-- name: DeleteExpiredGuesses :exec
DELETE FROM guesses WHERE expires <= $1;

-- name: HasUsers :one
SELECT EXISTS (SELECT 1 FROM users);

-- name: GetProjectCreated :one
SELECT created FROM projects WHERE id = $1;

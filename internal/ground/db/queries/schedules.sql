-- name: ListProjectsWithSchedules :many
-- And those that may be due one, since a flow's trigger cannot be read in common SQL.
SELECT project FROM schedules UNION SELECT project FROM versions WHERE kind = 'flow' AND until IS NULL;

-- name: ListSchedules :many
SELECT * FROM schedules WHERE project = $1;

-- name: GetSchedule :one
SELECT * FROM schedules WHERE project = $1 AND flow = $2;

-- name: HoldRevision :execrows
-- Changes no row if the project has moved on, and otherwise keeps it from doing so until the commit.
UPDATE projects SET revision = revision WHERE id = $1 AND revision = $2;

-- name: SetSchedule :exec
INSERT INTO schedules (project, flow, times, due) VALUES ($1, $2, $3, $4)
ON CONFLICT (project, flow) DO UPDATE SET times = excluded.times, due = excluded.due WHERE schedules.times <> excluded.times;

-- name: AdvanceSchedule :execrows
-- The fence: of all who try to deal with one due time, only the first changes the row.
UPDATE schedules SET due = @next, last_run = @last_run, skipped = @skipped, reason = @reason
WHERE project = @project AND flow = @flow AND times = @times AND due = @due;

-- name: DeleteSchedule :exec
DELETE FROM schedules WHERE project = $1 AND flow = $2;

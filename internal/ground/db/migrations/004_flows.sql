-- +goose Up

-- What a thread's flows keep between turns, encrypted.
ALTER TABLE threads ADD COLUMN context BYTEA;

-- The JSON Schema of what a person is asked to fill in.
ALTER TABLE approvals ADD COLUMN form BYTEA;

-- What has been posted to a run, for its wait nodes.
CREATE TABLE events (
    run     TEXT NOT NULL,
    id      TEXT NOT NULL, -- the sender's idempotency key, if it gave one
    name    TEXT NOT NULL,
    created BIGINT NOT NULL,
    taken   BOOLEAN NOT NULL DEFAULT FALSE,
    sealed  BYTEA NOT NULL,
    PRIMARY KEY (run, id)
);
CREATE INDEX events_untaken ON events (run, name, created) WHERE NOT taken;

-- The files that were written with outside content, so that a trusted connection does not launder them.
CREATE TABLE marked_files (
    project TEXT NOT NULL,
    digest  BYTEA NOT NULL,
    PRIMARY KEY (project, digest)
);

-- Where each flow's schedule stands.
CREATE TABLE schedules (
    project  TEXT NOT NULL,
    flow     TEXT NOT NULL,
    times    TEXT NOT NULL,   -- the zone and the expression
    due      BIGINT NOT NULL, -- the first time that has been neither run nor skipped
    last_run TEXT NOT NULL DEFAULT '',
    skipped  BIGINT,          -- the last time that got no run of its own
    reason   TEXT NOT NULL DEFAULT '',
    PRIMARY KEY (project, flow)
);

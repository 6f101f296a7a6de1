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

-- One target, run over the rows of a file.
CREATE TABLE batches (
    id              TEXT PRIMARY KEY,
    project         TEXT NOT NULL,
    target          TEXT NOT NULL, -- with its version
    idempotency_key TEXT,
    plan            BYTEA NOT NULL, -- encrypted
    -- Rises with each retry, which brings a job of its own.
    round           BIGINT NOT NULL DEFAULT 0,
    stopped         BOOLEAN NOT NULL DEFAULT FALSE,
    worker          TEXT NOT NULL DEFAULT '',
    lease           BIGINT NOT NULL DEFAULT 0,
    -- These are kept as rows end, so that asking for progress does not read every row.
    total           BIGINT NOT NULL,
    done            BIGINT NOT NULL DEFAULT 0,
    failed          BIGINT NOT NULL DEFAULT 0,
    cancelled       BIGINT NOT NULL DEFAULT 0,
    input_tokens    BIGINT NOT NULL DEFAULT 0,
    output_tokens   BIGINT NOT NULL DEFAULT 0,
    cost            BIGINT NOT NULL DEFAULT 0,
    created         BIGINT NOT NULL,
    ended           BIGINT
);
CREATE INDEX batches_by_project ON batches (project, id);
CREATE UNIQUE INDEX batches_once ON batches (project, idempotency_key) WHERE idempotency_key IS NOT NULL;

CREATE TABLE batch_rows (
    batch  TEXT NOT NULL,
    number BIGINT NOT NULL, -- from 1
    status TEXT NOT NULL DEFAULT 'pending',
    run    TEXT NOT NULL DEFAULT '',
    again  BOOLEAN NOT NULL DEFAULT FALSE, -- that run is to be tried again
    cells  BYTEA NOT NULL, -- encrypted
    result BYTEA, -- encrypted
    PRIMARY KEY (batch, number)
);
CREATE INDEX batch_rows_by_status ON batch_rows (batch, status, number);
CREATE INDEX batch_rows_waiting ON batch_rows (run) WHERE status = 'waiting';

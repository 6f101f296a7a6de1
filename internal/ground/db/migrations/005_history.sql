-- +goose Up

-- Kept here since hide_content withholds the request. Postgres needs the first match, and SQLite the second.
ALTER TABLE runs ADD COLUMN test BOOLEAN NOT NULL DEFAULT FALSE;
UPDATE runs SET test = TRUE WHERE id IN (
    SELECT run FROM steps WHERE path = 'start'
    AND (content LIKE '%"caller":%"simulate":true%' OR CAST(content AS TEXT) LIKE '%"caller":%"simulate":true%'));

-- Package history names each of these conditions word for word. Most runs enter few of the indexes.
CREATE INDEX runs_by_thread ON runs (project, thread, id) WHERE thread <> '';
CREATE INDEX runs_by_parent ON runs (parent, id) WHERE parent IS NOT NULL;
CREATE INDEX runs_by_user ON runs (project, end_user, id) WHERE end_user <> '';
CREATE INDEX runs_by_target ON runs (project, rtrim(target, '@0123456789'), id);
CREATE INDEX runs_stopped ON runs (project, status, id) WHERE status IN ('waiting', 'failed', 'cancelled');
CREATE INDEX runs_tests ON runs (project, id) WHERE test;
CREATE INDEX approvals_decided ON approvals (project, decided, id) WHERE decided IS NOT NULL;

-- The error log. An entry for a step only points at it, so that what the trace hides stays hidden.
CREATE TABLE failures (
    project TEXT NOT NULL,
    id      TEXT NOT NULL,
    created BIGINT NOT NULL,
    source  TEXT NOT NULL,
    run     TEXT NOT NULL,
    path    TEXT NOT NULL, -- empty if it is not a step's
    attempt BIGINT NOT NULL,
    message BYTEA,
    PRIMARY KEY (project, id)
);
CREATE INDEX failures_by_step ON failures (run, path);
INSERT INTO failures (project, id, created, source, run, path, attempt)
SELECT runs.project, 'err' || substr(runs.id, 4), steps.ended, runs.target, runs.id, steps.path, steps.attempt
FROM runs JOIN steps ON steps.run = runs.id AND steps.path = 'end' AND steps.seq = runs.steps
WHERE runs.status = 'failed';

-- The statistics of the runs that started in one hour. They are worked out when asked for, and kept.
CREATE TABLE tallies (
    project TEXT NOT NULL,
    hour    BIGINT NOT NULL, -- since 1970
    edit    BIGINT NOT NULL,
    sums    BYTEA,
    PRIMARY KEY (project, hour)
);

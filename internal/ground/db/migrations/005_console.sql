-- +goose Up

-- Kept here since hide_content withholds the request. Postgres needs the first match, and SQLite the second.
ALTER TABLE runs ADD COLUMN test BOOLEAN NOT NULL DEFAULT FALSE;
UPDATE runs SET test = TRUE WHERE id IN (
    SELECT run FROM steps WHERE path = 'start'
    AND (content LIKE '%"caller":%"simulate":true%' OR CAST(content AS TEXT) LIKE '%"caller":%"simulate":true%'));

-- A thread names its first run, so that only the later ones need an index.
ALTER TABLE threads ADD COLUMN first_run TEXT NOT NULL DEFAULT '';
ALTER TABLE runs ADD COLUMN later BOOLEAN NOT NULL DEFAULT FALSE;
UPDATE threads SET first_run = firsts.id
FROM (SELECT project, thread, MIN(id) AS id FROM runs GROUP BY project, thread) firsts
WHERE firsts.project = threads.project AND firsts.thread = threads.id;
UPDATE runs SET later = TRUE FROM threads
WHERE threads.project = runs.project AND threads.id = runs.thread AND threads.first_run <> runs.id;

-- Package history names each of these conditions word for word. Each index that a run enters costs some 3% of an
-- agent's turn, so the plainest turn enters none.
CREATE INDEX runs_by_thread ON runs (project, thread, id) WHERE later;
CREATE INDEX runs_by_parent ON runs (parent, id) WHERE parent IS NOT NULL;
CREATE INDEX runs_by_user ON runs (project, end_user, id) WHERE end_user <> '';
CREATE INDEX runs_by_target ON runs (project, rtrim(target, '@0123456789'), id) WHERE substr(target, 1, 6) <> 'agent/';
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

-- The published version that a draft's text started from, if its editor said so.
ALTER TABLE drafts ADD COLUMN version BIGINT;

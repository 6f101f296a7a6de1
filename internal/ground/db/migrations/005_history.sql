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
CREATE INDEX runs_stopped ON runs (project, status, id) WHERE status <> 'running' AND status <> 'done';
CREATE INDEX runs_tests ON runs (project, id) WHERE test;

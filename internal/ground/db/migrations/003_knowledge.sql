-- What has been put into knowledge bases. The search index is made from this, and has migrations of its own.

-- +goose Up

CREATE TABLE bases (
    project   TEXT NOT NULL,
    name      TEXT NOT NULL,
    -- The node that works on the base, and until when it may without renewing.
    worker    TEXT NOT NULL DEFAULT '',
    lease     BIGINT NOT NULL DEFAULT 0,
    doomed    BOOLEAN NOT NULL DEFAULT FALSE, -- its definition was deleted, even if it is back
    trouble   BYTEA, -- why the work cannot go on just now
    -- The sources as they were when last read, and how that went.
    sources   TEXT NOT NULL DEFAULT '',
    refreshed BIGINT NOT NULL DEFAULT 0,
    problems  BYTEA,
    PRIMARY KEY (project, name)
);

CREATE TABLE documents (
    project  TEXT NOT NULL,
    base     TEXT NOT NULL,
    name     TEXT NOT NULL,
    source   TEXT NOT NULL, -- empty for an upload
    status   TEXT NOT NULL,
    -- Rises with each upload, orders the pending ones, and fences the work on them.
    edit     BIGINT NOT NULL,
    digest   BYTEA NOT NULL,
    size     BIGINT NOT NULL,
    -- How what is searchable was chunked and embedded. Empty if nothing is.
    recipe   TEXT NOT NULL DEFAULT '',
    chunks   BIGINT NOT NULL DEFAULT 0,
    progress BIGINT NOT NULL DEFAULT 0, -- in percent
    attempts BIGINT NOT NULL DEFAULT 0, -- at reading it, that the process did not outlive
    message  BYTEA, -- an error or a warning
    PRIMARY KEY (project, base, name)
);
CREATE INDEX documents_pending ON documents (project, base, edit) WHERE status = 'pending';
CREATE INDEX documents_by_recipe ON documents (project, base, recipe);

-- A file that has yet to be read, encrypted since nothing in it has been masked.
CREATE TABLE uploads (
    project TEXT NOT NULL,
    base    TEXT NOT NULL,
    name    TEXT NOT NULL,
    labels  BYTEA NOT NULL,
    sealed  BYTEA NOT NULL,
    PRIMARY KEY (project, base, name)
);

-- What is searchable of a document, as JSON.
CREATE TABLE contents (
    project TEXT NOT NULL,
    base    TEXT NOT NULL,
    name    TEXT NOT NULL,
    content BYTEA NOT NULL,
    PRIMARY KEY (project, base, name)
);

CREATE TABLE table_rows (
    project TEXT NOT NULL,
    base    TEXT NOT NULL,
    name    TEXT NOT NULL, -- the document's
    id      TEXT NOT NULL,
    cells   BYTEA NOT NULL, -- a JSON object
    digest  BYTEA NOT NULL, -- of the cells, the document's labels and the recipe
    PRIMARY KEY (project, base, name, id)
);

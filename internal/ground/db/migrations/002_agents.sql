-- +goose Up

-- The edition of Beadle's own part in a definition, such as an agent's base instructions, when it was published.
ALTER TABLE versions ADD COLUMN edition BIGINT NOT NULL DEFAULT 0;

CREATE TABLE profiles (
    project  TEXT NOT NULL,
    end_user TEXT NOT NULL,
    sealed   BYTEA NOT NULL, -- a JSON object, encrypted
    updated  BIGINT NOT NULL,
    PRIMARY KEY (project, end_user)
);

CREATE TABLE memories (
    project  TEXT NOT NULL,
    end_user TEXT NOT NULL,
    id       TEXT NOT NULL,
    sealed   BYTEA NOT NULL,
    outside  BOOLEAN NOT NULL, -- it was saved with outside content in sight
    updated  BIGINT NOT NULL,
    PRIMARY KEY (project, end_user, id)
);

-- The file store, where nodes share a database and not a disk.
CREATE TABLE files (
    project TEXT NOT NULL,
    run     TEXT NOT NULL,
    name    TEXT NOT NULL,
    sealed  BYTEA NOT NULL,
    PRIMARY KEY (project, run, name)
);

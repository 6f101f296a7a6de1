-- +goose Up

-- These are SQLite's tables, where the columns are explained. Text from documents is bytes, since TEXT refuses NUL.
CREATE EXTENSION IF NOT EXISTS vector;

CREATE TABLE index_bases (
    id      INTEGER PRIMARY KEY GENERATED ALWAYS AS IDENTITY,
    project TEXT NOT NULL,
    name    TEXT,
    version BIGINT NOT NULL,
    UNIQUE (project, name)
);

CREATE TABLE index_blocks (
    id      BIGINT PRIMARY KEY,
    version BIGINT NOT NULL,
    roomy   BOOLEAN NOT NULL,
    data    BYTEA NOT NULL
);
CREATE INDEX index_blocks_roomy ON index_blocks (id) WHERE roomy;

CREATE TABLE index_lists (
    block BIGINT NOT NULL,
    list  BIGINT NOT NULL,
    data  BYTEA NOT NULL,
    PRIMARY KEY (block, list)
);

-- Compressing these would cost more than all the rest of a write.
ALTER TABLE index_blocks ALTER data SET STORAGE EXTERNAL;
ALTER TABLE index_lists ALTER data SET STORAGE EXTERNAL;

CREATE TABLE index_documents (
    id       TEXT COLLATE "C" PRIMARY KEY,
    chunks   BYTEA NOT NULL,
    key      BYTEA NOT NULL,
    name     BYTEA NOT NULL,
    title    BYTEA NOT NULL,
    metadata BYTEA NOT NULL
);

CREATE TABLE index_chunks (
    id       BIGINT PRIMARY KEY,
    document TEXT COLLATE "C" NOT NULL,
    position BIGINT NOT NULL,
    page     BIGINT NOT NULL,
    lists    BYTEA NOT NULL,
    heading  BYTEA NOT NULL,
    text     BYTEA NOT NULL
);

CREATE TABLE index_vectors (
    id     BIGINT PRIMARY KEY,
    vector vector NOT NULL
) WITH (toast_tuple_target = 8160); -- a vector that fits a page is read in one step

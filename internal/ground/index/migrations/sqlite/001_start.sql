-- +goose Up

CREATE TABLE index_bases (
    id      INTEGER PRIMARY KEY AUTOINCREMENT,
    project TEXT NOT NULL,
    name    TEXT, -- null once it is dropped, until its rows are gone
    version INTEGER NOT NULL,
    UNIQUE (project, name)
);

CREATE TABLE index_blocks (
    id      INTEGER PRIMARY KEY, -- the base, then the block's number in 20 bits
    version INTEGER NOT NULL,    -- of the base, when the block last changed
    roomy   BOOLEAN NOT NULL,
    data    BLOB NOT NULL
);
CREATE INDEX index_blocks_roomy ON index_blocks (id) WHERE roomy;

CREATE TABLE index_lists (
    block INTEGER NOT NULL,
    list  INTEGER NOT NULL,
    data  BLOB NOT NULL,
    PRIMARY KEY (block, list)
);

CREATE TABLE index_documents (
    id       TEXT PRIMARY KEY, -- the base, then a digest of the key, which may be too long to index
    chunks   BLOB NOT NULL,
    key      BLOB NOT NULL,
    name     BLOB NOT NULL,
    title    BLOB NOT NULL,
    metadata BLOB NOT NULL
);

CREATE TABLE index_chunks (
    id       INTEGER PRIMARY KEY, -- the block, then the slot in 12 bits
    document TEXT NOT NULL,
    position INTEGER NOT NULL,
    page     INTEGER NOT NULL,
    lists    BLOB NOT NULL,       -- those that it is in
    heading  BLOB NOT NULL,
    text     BLOB NOT NULL
);

CREATE TABLE index_vectors (
    id     INTEGER PRIMARY KEY,
    vector BLOB NOT NULL -- big-endian floats
);

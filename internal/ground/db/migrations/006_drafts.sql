-- +goose Up

-- The published version that a draft's text started from, if its editor said so.
ALTER TABLE drafts ADD COLUMN version BIGINT;

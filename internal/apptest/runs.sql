-- Fills a database with :COUNT runs over the 29 days before :NOW, in milliseconds. :BYTES is BLOB or BYTEA.
-- They have ten targets, 5,000 users and threads of four. One in 50 failed, and one in 200 is a test.
CREATE TEMPORARY TABLE made AS
WITH RECURSIVE numbers(n) AS (SELECT CAST(1 AS BIGINT) UNION ALL SELECT n + 1 FROM numbers WHERE n < :COUNT)
SELECT n, ms * 1000 AS created, ms * 1000 + 200000 + (n * 7919 % 1000) * (n * 104729 % 3001) AS ended,
    'run_' ||
        substr(a, CAST((ms >> 45) & 31 AS INTEGER) + 1, 1) || substr(a, CAST((ms >> 40) & 31 AS INTEGER) + 1, 1) ||
        substr(a, CAST((ms >> 35) & 31 AS INTEGER) + 1, 1) || substr(a, CAST((ms >> 30) & 31 AS INTEGER) + 1, 1) ||
        substr(a, CAST((ms >> 25) & 31 AS INTEGER) + 1, 1) || substr(a, CAST((ms >> 20) & 31 AS INTEGER) + 1, 1) ||
        substr(a, CAST((ms >> 15) & 31 AS INTEGER) + 1, 1) || substr(a, CAST((ms >> 10) & 31 AS INTEGER) + 1, 1) ||
        substr(a, CAST((ms >> 5) & 31 AS INTEGER) + 1, 1) || substr(a, CAST((ms >> 0) & 31 AS INTEGER) + 1, 1) ||
        substr(CAST(10000000000000000 + n AS TEXT), 2) AS id,
    CASE WHEN n % 50 = 7 THEN 'failed' ELSE 'done' END AS status,
    CASE WHEN n < 9 THEN 'flow/rare@1' ELSE 'agent/help-' || substr('abcdefghij', CAST(n / 4 % 10 AS INTEGER) + 1, 1) || '@1' END AS target
FROM (SELECT n, :NOW - (:COUNT - n) * 2505600000 / :COUNT AS ms, '0123456789ABCDEFGHJKMNPQRSTVWXYZ' AS a FROM numbers) times;

INSERT INTO runs (id, project, root, target, revision, thread, end_user, status, steps, input_tokens, output_tokens, cost, created, ended, test, later)
SELECT id, 'default', id, target, 1, 'thread-' || (n / 4), 'user-' || (n / 4 % 5000), status, 2, 400, 50, 600000, created, ended,
    n % 200 = 0, n > 1 AND n % 4 > 0 FROM made;

INSERT INTO threads (project, id, end_user, first_run)
SELECT project, thread, end_user, id FROM runs WHERE id IN (SELECT id FROM made) AND NOT later;

INSERT INTO steps (run, path, attempt, seq, kind, status, source, outside, started, ended, input_tokens, output_tokens, cost, format, content)
SELECT id, path, 1, seq, path, CASE WHEN seq = 1 THEN 'done' ELSE status END, target, FALSE, created, ended, 0, 0, 0, 1, CAST(CASE
    WHEN seq = 1 THEN '{"input":{"input":"Where is order A' || n || '? I placed it last week and have heard nothing.","via":"api","caller":"key/shop"}}'
    WHEN status = 'failed' THEN '{"error":"model main: HTTP 503 from the provider"}'
    ELSE '{"output":"Order A' || n || ' was shipped on Monday, and should reach you within two working days. Is there anything else?"}' END AS :BYTES)
FROM made CROSS JOIN (SELECT 1 AS seq, 'start' AS path UNION ALL SELECT 2, 'end') ends;

INSERT INTO failures (project, id, created, source, run, path, attempt)
SELECT 'default', 'err' || substr(id, 4), ended, target, id, 'end', 1 FROM made WHERE status = 'failed';

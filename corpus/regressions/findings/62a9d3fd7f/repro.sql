-- expect: equal
-- relation: integrity
-- set-up
CREATE TABLE t0(c0 AS (1), c1 INTEGER PRIMARY KEY, c2 INT DEFAULT ('a'));
INSERT INTO t0 VALUES (1, 1);
-- source
PRAGMA integrity_check;
-- returned: ('TEXT value in t0.c2')
-- follow-up
SELECT 'ok';
-- returned: ('ok')

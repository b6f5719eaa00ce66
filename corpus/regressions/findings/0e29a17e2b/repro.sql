-- expect: equal
-- relation: integrity
-- set-up
CREATE TABLE t0(c0, c1 AS (json_array(1)) STORED);
CREATE INDEX i0 ON t0(json_object('a', c1));
INSERT INTO t0 VALUES (1);
-- source
PRAGMA integrity_check;
-- returned: ('row 1 missing from index i0')
-- follow-up
SELECT 'ok';
-- returned: ('ok')

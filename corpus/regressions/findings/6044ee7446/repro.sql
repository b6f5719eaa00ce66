-- expect: equal
-- relation: integrity
-- set-up
CREATE TABLE t0(c0);
INSERT INTO t0 VALUES (1);
CREATE INDEX i0 ON t0(json_set(1, '$', c0));
UPDATE t0 SET c0 = json_object('a', 1);
-- source
PRAGMA integrity_check;
-- returned: ('row 1 missing from index i0')
-- follow-up
SELECT 'ok';
-- returned: ('ok')

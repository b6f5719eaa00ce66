-- expect: equal
-- relation: integrity
-- set-up
CREATE TABLE t0(c0 NOT NULL, c1 PRIMARY KEY) WITHOUT ROWID;
INSERT INTO t0 VALUES (1, 1);
-- source
PRAGMA integrity_check;
-- returned: ('NULL value in t0.c0')
-- follow-up
SELECT 'ok';
-- returned: ('ok')

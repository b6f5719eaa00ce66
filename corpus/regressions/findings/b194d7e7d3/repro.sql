-- expect: equal
-- relation: twin
-- set-up
PRAGMA encoding = 'UTF-16le';
CREATE TABLE t0(c0);
INSERT INTO t0 VALUES (1);
ALTER TABLE t0 ADD COLUMN c1 DEFAULT (x'31');
-- source
SELECT -c1 FROM t0;
-- returned: (-1)
-- set-up
CREATE TEMP TABLE t0(c0, c1);
INSERT INTO temp.t0 SELECT * FROM main.t0;
-- follow-up
SELECT -c1 FROM t0;
-- returned: (0)

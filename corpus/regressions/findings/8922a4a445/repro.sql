-- expect: runs
-- relation: runs
-- set-up
CREATE TABLE t0(c0, PRIMARY KEY(c0)) WITHOUT ROWID;
INSERT INTO t0 VALUES (x'00');
ALTER TABLE t0 ADD COLUMN c1;
-- source
SELECT t0.c1 FROM t0 WHERE t0.c0 IN (SELECT x'00') ORDER BY 1 NULLS LAST;
-- corruption: database disk image is malformed

-- expect: count
-- relation: same-rows-changed
-- set-up
CREATE TABLE t0(c0);
CREATE INDEX i0 ON t0(c0);
INSERT INTO t0 VALUES (1), (0);
-- source
SELECT * FROM t0 AS a0 WHERE 1 IN (SELECT a1.c0 FROM t0 AS a1);
-- returned: (1) (0)
-- set-up
DELETE FROM t0 AS a0 WHERE 1 IN (SELECT a1.c0 FROM t0 AS a1);
-- follow-up
SELECT changes();
-- returned: (1)

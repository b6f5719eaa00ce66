-- expect: equal
-- relation: opaque-filter
-- set-up
CREATE TABLE t0(c0 INT, c1 TEXT);
INSERT INTO t0 VALUES (1, 1);
CREATE INDEX i0 ON t0(c1);
-- source
SELECT 1 FROM t0 AS a0 WHERE (1, a0.c1) IN (SELECT 1, a1.c0 FROM t0 AS a1);
-- returned: no rows
-- follow-up
SELECT 1 FROM t0 AS a0 WHERE CASE WHEN (1, a0.c1) IN (SELECT 1, a1.c0 FROM t0 AS a1) THEN 1 ELSE 0 END;
-- returned: (1)

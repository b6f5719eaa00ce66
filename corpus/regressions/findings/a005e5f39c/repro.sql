-- expect: equal
-- relation: opaque-filter
-- set-up
CREATE TABLE t0(c0, c1);
CREATE INDEX i0 ON t0(c0);
INSERT INTO t0 VALUES (1, 1), (1, 0);
-- source
SELECT 1 FROM t0 AS a0 WHERE (a0.c0, 1) IN (SELECT DISTINCT 1, a1.c1 FROM t0 AS a1 ORDER BY 2 LIMIT 1 OFFSET 1);
-- returned: no rows
-- follow-up
SELECT 1 FROM t0 AS a0 WHERE CASE WHEN (a0.c0, 1) IN (SELECT DISTINCT 1, a1.c1 FROM t0 AS a1 ORDER BY 2 LIMIT 1 OFFSET 1) THEN 1 ELSE 0 END;
-- returned: (1) (1)

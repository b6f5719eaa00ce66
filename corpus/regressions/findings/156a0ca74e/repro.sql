-- expect: equal
-- relation: opaque-filter
-- set-up
CREATE TABLE t0(c0);
INSERT INTO t0 VALUES (1);
-- source
SELECT 1 FROM t0 AS a0 JOIN t0 AS a1 ON a0.c0 AND NULL RIGHT JOIN t0 AS a2;
-- returned: no rows
-- follow-up
SELECT 1 FROM t0 AS a0 JOIN t0 AS a1 ON CASE WHEN a0.c0 AND NULL THEN 1 ELSE 0 END RIGHT JOIN t0 AS a2;
-- returned: (1)

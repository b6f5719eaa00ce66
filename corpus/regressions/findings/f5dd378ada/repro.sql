-- expect: equal
-- relation: opaque-filter
-- set-up
CREATE TABLE t0(c0);
INSERT INTO t0 VALUES (1);
-- source
WITH w0(id, depth) AS (SELECT 1, 1 UNION ALL SELECT 1, 0 FROM t0 LEFT JOIN w0 AS a0 ON 0 WHERE a0.depth) SELECT 1 FROM w0 AS a0;
-- returned: (1)
-- follow-up
WITH w0(id, depth) AS (SELECT 1, 1 UNION ALL SELECT 1, 0 FROM t0 LEFT JOIN w0 AS a0 ON 0 WHERE CASE WHEN a0.depth THEN 1 ELSE 0 END) SELECT 1 FROM w0 AS a0;
-- returned: (1) (1)

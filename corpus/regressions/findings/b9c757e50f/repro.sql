-- expect: equal
-- relation: opaque-filter
-- set-up
CREATE TABLE t0(c0);
CREATE UNIQUE INDEX i0 ON t0(c0);
INSERT INTO t0 VALUES (1);
-- source
SELECT 1 FROM (SELECT * FROM t0 AS a0 WHERE c0 = 1 UNION ALL SELECT * FROM t0 AS a0) JOIN (VALUES (1), (1)) ORDER BY 1;
-- returned: (1) (1) (1)
-- follow-up
SELECT 1 FROM (SELECT * FROM t0 AS a0 WHERE CASE WHEN c0 = 1 THEN 1 ELSE 0 END UNION ALL SELECT * FROM t0 AS a0) JOIN (VALUES (1), (1)) ORDER BY 1;
-- returned: (1) (1) (1) (1)

-- expect: equal
-- relation: opaque-filter
-- set-up
CREATE TABLE t0(c0);
INSERT INTO t0 VALUES (1);
CREATE INDEX i0 ON t0(c0 COLLATE NOCASE);
-- source
SELECT 1 FROM t0 AS a0 LEFT JOIN t0 AS a1 ON a1.c0 LIKE 'A%';
-- returned: no rows
-- follow-up
SELECT 1 FROM t0 AS a0 LEFT JOIN t0 AS a1 ON CASE WHEN a1.c0 LIKE 'A%' THEN 1 ELSE 0 END;
-- returned: (1)

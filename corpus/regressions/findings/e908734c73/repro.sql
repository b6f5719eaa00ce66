-- expect: equal
-- relation: opaque-filter
-- set-up
CREATE TABLE t0(c0 COLLATE RTRIM);
INSERT INTO t0 VALUES ('a ');
-- source
SELECT 1 FROM t0 AS a0 JOIN t0 AS a1 WHERE 'a' = a0.c0;
-- returned: no rows
-- follow-up
SELECT 1 FROM t0 AS a0 JOIN t0 AS a1 WHERE CASE WHEN 'a' = a0.c0 THEN 1 ELSE 0 END;
-- returned: (1)

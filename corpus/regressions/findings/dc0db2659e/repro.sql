-- expect: equal
-- relation: opaque-filter
-- set-up
CREATE TABLE t0(c0 TEXT);
INSERT INTO t0 VALUES (1);
-- source
SELECT 1 FROM (SELECT DISTINCT 1 AS c1, c0 AS c2 FROM t0) WHERE c1 = c2 AND 1.0 = c1;
-- returned: no rows
-- follow-up
SELECT 1 FROM (SELECT DISTINCT 1 AS c1, c0 AS c2 FROM t0) WHERE CASE WHEN c1 = c2 AND 1.0 = c1 THEN 1 ELSE 0 END;
-- returned: (1)

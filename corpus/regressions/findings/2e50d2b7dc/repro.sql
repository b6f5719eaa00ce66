-- expect: equal
-- relation: opaque-filter
-- set-up
CREATE TABLE t0(c0 AS (c1), c1 REAL);
INSERT INTO t0 VALUES (1);
CREATE INDEX i0 ON t0(c1, c0);
-- source
SELECT c0 FROM t0 WHERE 1 = c1;
-- returned: (1)
-- follow-up
SELECT c0 FROM t0 WHERE CASE WHEN 1 = c1 THEN 1 ELSE 0 END;
-- returned: (1.0)

-- expect: equal
-- relation: opaque-filter
-- set-up
CREATE TABLE t0(c0 INT, c1);
INSERT INTO t0 VALUES (-2147483649, 1), (1, 1);
CREATE INDEX i0 ON t0(c1, c0, ~c0);
-- source
SELECT 1 FROM t0 WHERE 1 = c0 AND ~c0 > c1;
-- returned: (1)
-- follow-up
SELECT 1 FROM t0 WHERE CASE WHEN 1 = c0 AND ~c0 > c1 THEN 1 ELSE 0 END;
-- returned: no rows

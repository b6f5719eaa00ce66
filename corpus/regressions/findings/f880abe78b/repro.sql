-- expect: equal
-- relation: opaque-filter
-- set-up
CREATE TABLE t0(c0 INT GENERATED ALWAYS AS (c1), c1 INT, c2 INT);
INSERT INTO t0 VALUES (0, 0), (1, 0);
CREATE INDEX i0 ON t0(c2);
-- source
SELECT 1 FROM t0 WHERE c0 = 1;
-- returned: no rows
-- follow-up
SELECT 1 FROM t0 WHERE CASE WHEN c0 = 1 THEN TRUE ELSE FALSE END;
-- returned: (1)

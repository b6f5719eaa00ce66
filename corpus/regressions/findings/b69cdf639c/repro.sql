-- expect: runs
-- relation: runs
-- set-up
CREATE TABLE t0(c0 INTEGER PRIMARY KEY, c1, c2 INT);
CREATE INDEX i0 ON t0(c1) WHERE c2 = 1;
-- source
SELECT 1 FROM t0 WHERE c0 = 1 OR (c2 = 1 AND c1 = 1 AND c2);
-- internal-error: internal query planner error

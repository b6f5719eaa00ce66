-- expect: runs
-- relation: runs
-- set-up
CREATE TABLE t0(c0 INT);
CREATE VIEW v0 AS SELECT DISTINCT 1 AS c0, t0.c0 AS c1 FROM t0 UNION ALL SELECT 1, a0.c0 FROM t0 AS a0;
-- source
SELECT (SELECT 1 FROM v0 AS a1 CROSS JOIN v0 AS a0 WHERE (a1.c1 = a0.c1) = a2.c0 ORDER BY 1 LIMIT 1) FROM v0 AS a2;
-- internal-error: INTERNAL Error: Could not find CTE definition for CTE reference

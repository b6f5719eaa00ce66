-- expect: runs
-- relation: runs
-- set-up
CREATE TABLE t0(c0 INT);
CREATE TABLE t1(c0 INT);
CREATE VIEW v0 AS SELECT a1.c0 FROM t1 AS a0 CROSS JOIN t0 AS a1 ORDER BY a0.c0, 1;
SET delim_join_as_cte = false;
-- source
SELECT a1.c0, (SELECT 1 FROM v0 AS a2 WHERE a0.c0) FROM v0 AS a0 CROSS JOIN v0 AS a1 WHERE 1 <= ALL (SELECT NULL) QUALIFY min(1) OVER ();
-- internal-error: INTERNAL Error: Failed to bind column reference "c0" [15.0] (bindings: {#[29.0], #[39.0]})

-- expect: runs
-- relation: runs
-- set-up
CREATE TABLE t0(c0 DECIMAL(8,2));
INSERT INTO t0 VALUES (1);
-- source
SELECT 1 FROM t0 AS a0 WHERE CASE WHEN EXISTS (WITH w0(c1) AS (SELECT sum(a1.c0) OVER (PARTITION BY NULL) FROM t0 AS a1) SELECT 1 FROM w0 WHERE c1) THEN TRUE WHEN EXISTS (SELECT 1 WHERE a0.c0) THEN TRUE END;
-- internal-error: INTERNAL Error: Failed to bind column reference "c1" [44.0]: inequal types (DECIMAL(38,2) != HUGEINT)

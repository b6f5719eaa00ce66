-- expect: runs
-- relation: runs
-- set-up
CREATE VIEW v0 AS SELECT 1 AS c0 WHERE (SELECT 1);
-- source
SELECT (SELECT 1 WHERE EXISTS (SELECT 1 FROM v0 AS a0 WHERE a1.c0) ORDER BY 1 LIMIT 1) FROM v0 AS a1;
-- internal-error: INTERNAL Error: Failed to bind column reference "SUBQUERY" [63.1] (bindings: {#[1.0], #[63.0]})

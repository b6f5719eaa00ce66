-- expect: runs
-- relation: runs
-- source
WITH w0 AS (SELECT 1 AS c0) SELECT 1 FROM w0 AS a0 WHERE (SELECT a0.c0 IN (SELECT 1 FROM w0 AS a1));
-- internal-error: INTERNAL Error: Failed to bind column reference "c0" [8.0] (bindings: {#[31.0]})

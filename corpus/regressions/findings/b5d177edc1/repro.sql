-- expect: equal
-- relation: optimizations-off
-- set-up
CREATE TABLE t0(c0 INT);
INSERT INTO t0 VALUES (1);
SET disabled_optimizers = 'compressed_materialization,column_lifetime,filter_pushdown';
-- source
SELECT 1 FROM t0 AS a0 WHERE 1 <> ANY (SELECT 0 FROM t0 AS a1 CROSS JOIN LATERAL (SELECT 1 WHERE FALSE) AS unnamed0 UNION ALL SELECT 1 WHERE 1 = a0.c0);
-- returned: (1)
-- set-up
PRAGMA disable_optimizer;
-- follow-up
SELECT 1 FROM t0 AS a0 WHERE 1 <> ANY (SELECT 0 FROM t0 AS a1 CROSS JOIN LATERAL (SELECT 1 WHERE FALSE) AS unnamed0 UNION ALL SELECT 1 WHERE 1 = a0.c0);
-- returned: no rows

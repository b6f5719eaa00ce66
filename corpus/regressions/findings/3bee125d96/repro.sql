-- expect: equal
-- relation: optimizations-off
-- set-up
CREATE TABLE t0(c0 INT);
INSERT INTO t0 VALUES (1);
SET disabled_optimizers = 'filter_pushdown';
-- source
SELECT 1 FROM t0 AS a0 JOIN t0 AS a1 ON FALSE CROSS JOIN t0 AS a2 CROSS JOIN t0 AS a3;
-- returned: (1)
-- set-up
PRAGMA disable_optimizer;
-- follow-up
SELECT 1 FROM t0 AS a0 JOIN t0 AS a1 ON FALSE CROSS JOIN t0 AS a2 CROSS JOIN t0 AS a3;
-- returned: no rows

-- expect: equal
-- relation: optimizations-off
-- set-up
CREATE TABLE t0(c0);
INSERT INTO t0 VALUES (0);
-- source
SELECT DISTINCT 1 FROM t0 AS a0 RIGHT JOIN t0 AS a1 JOIN (t0 AS a2 LEFT JOIN t0 AS a3) ON a1.c0;
-- returned: (1)
-- set-up
.testctrl optimizations 0xffffffff
-- follow-up
SELECT DISTINCT 1 FROM t0 AS a0 RIGHT JOIN t0 AS a1 JOIN (t0 AS a2 LEFT JOIN t0 AS a3) ON a1.c0;
-- returned: no rows

-- expect: equal
-- relation: optimizations-off
-- set-up
CREATE TABLE t0(c0);
INSERT INTO t0 VALUES (0);
-- source
SELECT 1 FROM (SELECT 1 FROM t0 AS a0 WHERE c0 UNION ALL SELECT 1 FROM t0 AS a1 RIGHT JOIN t0 AS a2);
-- returned: (1) (1)
-- set-up
.testctrl optimizations 0xffffffff
-- follow-up
SELECT 1 FROM (SELECT 1 FROM t0 AS a0 WHERE c0 UNION ALL SELECT 1 FROM t0 AS a1 RIGHT JOIN t0 AS a2);
-- returned: (1)

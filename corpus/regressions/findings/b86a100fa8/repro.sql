-- expect: equal
-- relation: optimizations-off
-- set-up
CREATE TABLE t0(c0 INT);
INSERT INTO t0 VALUES (1);
-- source
SELECT 1 FROM t0 AS a0 JOIN (t0 AS a1 JOIN t0 AS a2) WHERE EXISTS (SELECT 1 FROM (SELECT a1.c0 FROM t0 AS a3) WHERE '1 ' = c0);
-- returned: (1)
-- set-up
.testctrl optimizations 0xffffffff
-- follow-up
SELECT 1 FROM t0 AS a0 JOIN (t0 AS a1 JOIN t0 AS a2) WHERE EXISTS (SELECT 1 FROM (SELECT a1.c0 FROM t0 AS a3) WHERE '1 ' = c0);
-- returned: no rows

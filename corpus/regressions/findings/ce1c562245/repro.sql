-- expect: equal
-- relation: optimizations-off
-- set-up
CREATE TABLE t0(c0);
INSERT INTO t0 VALUES (2), (1.0);
-- source
SELECT sum(c0) OVER (ORDER BY c0 RANGE BETWEEN 1 FOLLOWING AND 1 FOLLOWING) FROM t0;
-- returned: (2.0) (NULL)
-- set-up
.testctrl optimizations 0xffffffff
-- follow-up
SELECT sum(c0) OVER (ORDER BY c0 RANGE BETWEEN 1 FOLLOWING AND 1 FOLLOWING) FROM t0;
-- returned: (2) (NULL)

-- expect: equal
-- relation: optimizations-off
-- set-up
CREATE TABLE t0(c0 TEXT AS (c1 = 1), c1);
INSERT INTO t0 VALUES (1);
CREATE INDEX i0 ON t0(c0);
-- source
SELECT min(c1 = 1) FROM t0 GROUP BY c0;
-- returned: ('1')
-- set-up
.testctrl optimizations 0xffffffff
-- follow-up
SELECT min(c1 = 1) FROM t0 GROUP BY c0;
-- returned: (1)

-- expect: equal
-- relation: optimizations-off
-- set-up
CREATE TABLE t0(c0, c1);
CREATE INDEX i0 ON t0(c1 = c0);
INSERT INTO t0 VALUES (1, 1);
-- source
SELECT min((SELECT t0.c1 = t0.c0)) FROM t0 GROUP BY NULL;
-- returned: (NULL)
-- set-up
.testctrl optimizations 0xffffffff
-- follow-up
SELECT min((SELECT t0.c1 = t0.c0)) FROM t0 GROUP BY NULL;
-- returned: (1)

-- expect: equal
-- relation: optimizations-off
-- set-up
CREATE TABLE t0(c0 INT);
INSERT INTO t0 VALUES (1), (0);
-- source
SELECT count(*) OVER (ORDER BY c0 GROUPS BETWEEN 0 PRECEDING AND 2 PRECEDING) FROM t0;
-- returned: (0) (-1)
-- set-up
PRAGMA disable_optimizer;
-- follow-up
SELECT count(*) OVER (ORDER BY c0 GROUPS BETWEEN 0 PRECEDING AND 2 PRECEDING) FROM t0;
-- returned: (0) (0)

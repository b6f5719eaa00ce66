-- expect: equal
-- relation: optimizations-off
-- set-up
CREATE TABLE t0(c0);
-- source
SELECT count(*) FROM (SELECT 1 UNION ALL SELECT count(1) OVER () FROM t0 ORDER BY 1);
-- returned: (2)
-- set-up
.testctrl optimizations 0xffffffff
-- follow-up
SELECT count(*) FROM (SELECT 1 UNION ALL SELECT count(1) OVER () FROM t0 ORDER BY 1);
-- returned: (1)

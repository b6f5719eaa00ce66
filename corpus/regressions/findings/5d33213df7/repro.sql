-- expect: equal
-- relation: optimizations-off
-- set-up
CREATE TABLE t0(c0 INT);
INSERT INTO t0 VALUES (1);
-- source
SELECT count(*) FROM (WITH w0 AS (SELECT c0 FROM t0 UNION ALL SELECT CAST(1 AS INT)) SELECT c0 FROM w0 AS a0 UNION ALL SELECT CAST(min(1) OVER () AS INT) FROM w0 AS a1 ORDER BY 1);
-- returned: (3)
-- set-up
.testctrl optimizations 0xffffffff
-- follow-up
SELECT count(*) FROM (WITH w0 AS (SELECT c0 FROM t0 UNION ALL SELECT CAST(1 AS INT)) SELECT c0 FROM w0 AS a0 UNION ALL SELECT CAST(min(1) OVER () AS INT) FROM w0 AS a1 ORDER BY 1);
-- returned: (4)

-- expect: equal
-- relation: optimizations-off
-- set-up
CREATE TABLE t0(c0);
INSERT INTO t0 VALUES (1), (NULL);
CREATE INDEX i0 ON t0(c0);
ANALYZE;
UPDATE sqlite_stat1 SET stat = '1000 100 50 1 1';
ANALYZE sqlite_master;
-- source
SELECT DISTINCT c0 FROM t0 ORDER BY 1 NULLS LAST;
-- returned: (1)
-- set-up
.testctrl optimizations 0xffffffff
-- follow-up
SELECT DISTINCT c0 FROM t0 ORDER BY 1 NULLS LAST;
-- returned: (1) (NULL)

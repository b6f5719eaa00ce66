-- expect: equal
-- relation: optimizations-off
-- set-up
CREATE TABLE t0(c0 TEXT COLLATE RTRIM, c1);
INSERT INTO t0 VALUES (1, 'a'), ('A', 1);
CREATE VIEW v0 AS SELECT t0.c0 FROM t0 UNION SELECT CAST(t0.c1 AS TEXT) COLLATE RTRIM FROM t0 ORDER BY 1 COLLATE NOCASE;
-- source
SELECT 1 FROM t0 JOIN v0;
-- returned: (1) (1) (1) (1) (1) (1)
-- set-up
.testctrl optimizations 0xffffffff
-- follow-up
SELECT 1 FROM t0 JOIN v0;
-- returned: (1) (1) (1) (1)

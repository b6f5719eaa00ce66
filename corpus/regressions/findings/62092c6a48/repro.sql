-- expect: equal
-- relation: opaque-filter
-- set-up
CREATE VIRTUAL TABLE t0 USING fts4(c0, c1);
INSERT INTO t0 VALUES ('A', 1), ('a', 1);
CREATE VIEW v0 AS SELECT a0.c0 COLLATE NOCASE FROM t0 AS a0 JOIN t0 AS a1 WHERE a0.c0 = a1.c0;
-- source
SELECT 1 FROM v0 AS a0 JOIN v0 AS a1 WHERE a0.c0 = a1.c0;
-- returned: (1) (1)
-- follow-up
SELECT 1 FROM v0 AS a0 JOIN v0 AS a1 WHERE CASE WHEN a0.c0 = a1.c0 THEN 1 ELSE 0 END;
-- returned: (1) (1) (1) (1)

-- expect: equal
-- relation: opaque-filter
-- set-up
CREATE TABLE t0(c0);
CREATE INDEX i0 ON t0(c0);
INSERT INTO t0 VALUES ('A');
-- source
SELECT 1 FROM t0 WHERE t0.c0 IN (SELECT 'a' COLLATE NOCASE);
-- returned: no rows
-- follow-up
SELECT 1 FROM t0 WHERE CASE WHEN t0.c0 IN (SELECT 'a' COLLATE NOCASE) THEN 1 ELSE 0 END;
-- returned: (1)

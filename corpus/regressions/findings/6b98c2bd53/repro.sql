-- expect: equal
-- relation: twin
-- set-up
CREATE TABLE t0(c0);
INSERT INTO t0 VALUES (NULL), (0);
CREATE INDEX i0 ON t0(c0 DESC);
-- source
SELECT 1 WHERE 1 NOT IN (SELECT t0.c0 FROM t0);
-- returned: (1)
-- set-up
CREATE TEMP TABLE t0(c0);
INSERT INTO temp.t0 SELECT * FROM main.t0;
-- follow-up
SELECT 1 WHERE 1 NOT IN (SELECT t0.c0 FROM t0);
-- returned: no rows

-- expect: equal
-- relation: twin
-- set-up
CREATE TABLE t0(c0 INT, c1 INT GENERATED ALWAYS AS (1));
INSERT INTO t0 VALUES (1);
-- source
SELECT a1.c1 FROM t0 AS a0 LEFT JOIN t0 AS a1 ON FALSE;
-- returned: (1)
-- set-up
CREATE TEMP TABLE t0(c0 INT, c1 INT);
INSERT INTO temp.t0 SELECT * FROM memory.t0;
-- follow-up
SELECT a1.c1 FROM t0 AS a0 LEFT JOIN t0 AS a1 ON FALSE;
-- returned: (NULL)

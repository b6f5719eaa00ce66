-- expect: equal
-- relation: twin
-- set-up
PRAGMA encoding = 'UTF-16be';
CREATE TABLE t0(c0 AS (zeroblob(1)), c1);
INSERT INTO t0 VALUES (1);
-- source
SELECT lower(c0) FROM t0;
-- returned: (CAST(x'00' AS TEXT))
-- set-up
CREATE TEMP TABLE t0(c0, c1);
INSERT INTO temp.t0 SELECT * FROM main.t0;
-- follow-up
SELECT lower(c0) FROM t0;
-- returned: ('')

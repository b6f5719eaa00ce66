PRAGMA encoding = 'UTF-16be';
CREATE TABLE t0(c0 AS (zeroblob(1)), c1);
INSERT INTO t0 VALUES (1);
SELECT lower(c0) FROM t0;

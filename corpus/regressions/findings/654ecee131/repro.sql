-- expect: equal
-- relation: equivalent-expression
-- set-up
CREATE TABLE t0(c0 INT);
INSERT INTO t0 VALUES (1);
-- source
SELECT 1 FROM t0 WHERE EXISTS (SELECT DISTINCT min(1) WHERE t0.c0 = 0);
-- returned: (1)
-- follow-up
SELECT 1 FROM t0 WHERE (SELECT count(*) FROM (SELECT DISTINCT min(1) WHERE t0.c0 = 0) AS unnamed0) > 0;
-- returned: no rows

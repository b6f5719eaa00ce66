-- expect: equal
-- relation: equivalent-query
-- set-up
CREATE TABLE t0(c0);
INSERT INTO t0 VALUES (1), (1);
-- source
SELECT 1 WHERE EXISTS (SELECT DISTINCT 1 FROM t0 LIMIT 1 OFFSET 1);
-- returned: (1)
-- follow-up
SELECT 1 WHERE EXISTS (SELECT 1 FROM t0 GROUP BY 1 LIMIT 1 OFFSET 1);
-- returned: no rows

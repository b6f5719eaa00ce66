-- expect: equal
-- relation: through-view
-- set-up
CREATE TABLE t0(c0);
INSERT INTO t0 VALUES (1);
CREATE TABLE t1(c0 REAL);
-- source
SELECT DISTINCT * FROM t1 FULL JOIN t0 USING (c0);
-- returned: (1)
-- follow-up
WITH result(c0) AS (SELECT DISTINCT * FROM t1 FULL JOIN t0 USING (c0)) SELECT * FROM result;
-- returned: (1.0)

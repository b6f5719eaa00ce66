-- expect: superset
-- relation: widen-join
-- set-up
CREATE TABLE t0(c0);
INSERT INTO t0 VALUES (1);
-- source
SELECT a0.c0 FROM t0 AS a0 RIGHT JOIN json_each(1) JOIN t0 AS a1;
-- returned: (NULL)
-- follow-up
SELECT a0.c0 FROM t0 AS a0 RIGHT JOIN json_each(1) FULL JOIN t0 AS a1;
-- returned: (1)

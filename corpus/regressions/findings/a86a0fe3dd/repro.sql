-- expect: equal
-- relation: opaque-filter
-- set-up
CREATE TABLE t0(c0);
CREATE INDEX i0 ON t0(c0, CAST(c0 AS INT));
INSERT INTO t0 VALUES (1), (2);
-- source
SELECT CAST(a1.c0 AS INT) FROM t0 AS a0 RIGHT JOIN t0 AS a1 ON 0 = a1.c0;
-- returned: (1) (1)
-- follow-up
SELECT CAST(a1.c0 AS INT) FROM t0 AS a0 RIGHT JOIN t0 AS a1 ON CASE WHEN 0 = a1.c0 THEN 1 ELSE 0 END;
-- returned: (1) (2)

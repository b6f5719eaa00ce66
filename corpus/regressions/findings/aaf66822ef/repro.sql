-- expect: equal
-- relation: fold-subquery
-- set-up
CREATE TABLE t0(c0 REAL);
INSERT INTO t0 VALUES (-9223372036854775807);
-- source
SELECT 1 FROM t0 WHERE t0.c0 IN (SELECT -9223372036854775807);
-- returned: (1)
-- follow-up
SELECT 1 FROM t0 WHERE t0.c0 IN (-9223372036854775807);
-- returned: no rows

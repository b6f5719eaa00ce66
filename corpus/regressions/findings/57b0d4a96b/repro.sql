-- expect: equal
-- relation: opaque-filter
-- set-up
CREATE TABLE t0(c0 TEXT);
INSERT INTO t0 VALUES (NULL);
-- source
SELECT 1 FROM t0 WHERE c0 IS DISTINCT FROM 'a' OR c0 = 'a';
-- returned: no rows
-- follow-up
SELECT 1 FROM t0 WHERE CASE WHEN c0 IS DISTINCT FROM 'a' OR c0 = 'a' THEN TRUE ELSE FALSE END;
-- returned: (1)

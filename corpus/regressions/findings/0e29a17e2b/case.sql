CREATE TABLE t0(c0, c1 AS (json_array(1)) STORED);
CREATE INDEX i0 ON t0(json_object('a', c1));
INSERT INTO t0 VALUES (1);
SELECT 1;

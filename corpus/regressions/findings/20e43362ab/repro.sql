-- expect: equal
-- relation: keys-kept
-- set-up
PRAGMA foreign_keys = ON;
CREATE TABLE t0(c0 TEXT, PRIMARY KEY(c0));
INSERT INTO t0 VALUES ('1.0');
CREATE TABLE t1(c0 REAL, FOREIGN KEY (c0) REFERENCES t0);
INSERT INTO t1 SELECT 1;
-- source
PRAGMA foreign_key_check;
-- returned: no rows
-- set-up
UPDATE OR IGNORE t0 SET c0 = 1 WHERE 1;
-- follow-up
PRAGMA foreign_key_check;
-- returned: ('t1', 1, 't0', 0)

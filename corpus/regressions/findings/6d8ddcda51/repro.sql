-- expect: runs
-- relation: runs
-- set-up
CREATE TABLE t0(c0 INT);
-- source
SELECT 1 FROM t0 WHERE EXISTS (WITH w0 AS (SELECT 1) SELECT 1 FROM w0 WHERE (SELECT 1 HAVING TRUE) = t0.c0);
-- internal-error: INTERNAL Error: Conflicting or cyclic column binding replacement for #[32.0]

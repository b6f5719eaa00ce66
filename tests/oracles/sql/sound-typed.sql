-- Each query has more than one right answer, or invites a rewrite that is sound only in SQLite.
CREATE TABLE t(i BIGINT, r FLOAT8, n NUMERIC, s TEXT, f REAL, c CHAR(3));
INSERT INTO t VALUES (9007199254740993, 0.1, 1.0, 'a', 0.1, 'a'), (9007199254740992, 1e17, 1.00, 'b', 0.2, 'a ');
INSERT INTO t VALUES (NULL, -1e17, NULL, NULL, NULL, NULL), (1, 'NaN', 2, 'a', 1, 'b');
CREATE TABLE u(k INT, i BIGINT);
INSERT INTO u VALUES (1, 1), (2, NULL), (3, 5);

-- One real makes a whole list, or range, real.
SELECT i FROM t WHERE i IN (9007199254740992, CAST(1 AS FLOAT8));
SELECT i FROM t WHERE i BETWEEN 9007199254740993 AND CAST(1e17 AS FLOAT8);
-- Equal numbers with two spellings.
SELECT CAST(min(n) AS TEXT) FROM t;
SELECT DISTINCT n FROM t;
SELECT sum(r) FROM t WHERE s IS DISTINCT FROM 'a' OR i > 1;
SELECT r FROM t ORDER BY 1;
SELECT i FROM t ORDER BY i DESC;
SELECT s FROM t WHERE f = 0.1 OR c = 'a  ';
-- The standard orders merged columns, set operators and joins otherwise.
SELECT * FROM u JOIN u AS v USING (i);
SELECT k FROM u UNION SELECT 7 INTERSECT SELECT 1;
SELECT u.k, v.k, w.k FROM u, u AS v RIGHT JOIN u AS w ON v.k > w.k;
SELECT k FROM u WHERE (k, i) <> (2, 1);
SELECT k FROM u WHERE k < ALL (SELECT i FROM u AS v WHERE v.k > u.k);
SELECT u.k, v.j FROM u LEFT JOIN LATERAL (SELECT u.i + 1 AS j) AS v ON TRUE;
SELECT k::text, k / 2 FROM u ORDER BY k OFFSET 1;
SELECT k FROM u LIMIT 1;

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
-- HAVING alone makes one group.
SELECT 1 FROM u HAVING count(*) > 0;
SELECT 1 FROM u HAVING TRUE;
-- Doubles that come from integers.
CREATE TABLE v(a INT, b INT, d DATE, x DECIMAL(4,1));
INSERT INTO v VALUES (3, 1, '2020-01-01', 1.1), (6, 2, '2020-03-01', 1.2), (7, 3, NULL, 1.3);
SELECT sum(sqrt(a)) FROM v;
SELECT sum(b / 10) FROM v;
-- One timestamp makes a whole list of timestamps.
SELECT a FROM v WHERE d IN ('2020-01-01 12:00', CAST('2020-03-01' AS TIMESTAMP));
-- In PostgreSQL, the cast is called x.
SELECT CAST(x AS INT), a FROM v ORDER BY x LIMIT 1;
-- In another spelling, these would no longer be keys, and so not NULL in the sets without them.
SELECT greatest(a, b) FROM v GROUP BY CUBE(greatest(a, b), a, b) HAVING greatest(a, b) = a;
SELECT CASE WHEN 1 < 2 THEN 1 END FROM v GROUP BY GROUPING SETS(CASE WHEN 1 < 2 THEN 1 END, a);

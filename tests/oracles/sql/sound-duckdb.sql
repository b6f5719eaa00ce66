-- No query here may raise an alarm. Each has more than one right result, or is easily misread.
CREATE TABLE t(id INT, a INT, b INT, s TEXT);
INSERT INTO t VALUES (3, 1, 10, 'x'), (1, 1, 20, 'y'), (4, 2, NULL, 'X'), (2, NULL, 20, NULL), (6, 2, 5, 'z'), (5, 1, 7, 'y');
CREATE TABLE u(k INT, a INT);
INSERT INTO u VALUES (1, 1), (2, 1), (3, 3), (4, NULL), (5, 2);
-- A whole row shows the names that the engine has made up.
SELECT CAST(x AS TEXT) FROM (SELECT id, a IN (1, 2) FROM t) AS x;
-- A place counts the results in ORDER BY, and the columns of FROM elsewhere.
SELECT a, id FROM t ORDER BY #1 LIMIT 2;
SELECT * FROM t, u WHERE t.a = u.a AND #1 > 2;
-- The first argument stands before the dot.
SELECT s.string_agg(',') FROM t;
-- The length of the result comes from statistics.
SELECT bitstring_agg(id) FROM t WHERE id > 2;
CREATE TABLE g(a INT, dice AS (random()));
INSERT INTO g VALUES (1);
SELECT * FROM g;
-- A setting outlasts its transaction.
BEGIN;
SET default_collation = 'nocase';
ROLLBACK;
SELECT DISTINCT s FROM t;
-- QUALIFY drops the one row of an aggregate.
RESET default_collation;
SELECT min(id) FROM t QUALIFY count(*) OVER () = 0;

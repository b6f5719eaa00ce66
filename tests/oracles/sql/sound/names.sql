-- A name may mean something else once its expression has moved.
CREATE TABLE shelf(aisle, height, label);
INSERT INTO shelf VALUES (1, 1, 'w'), (1, 3, 'x'), (2, 5, 'y'), (2, 7, 'z');
CREATE TABLE wish("wanted height");
INSERT INTO wish VALUES (2);
SELECT (SELECT label FROM shelf ORDER BY abs(height - "wanted height") LIMIT 1) FROM wish;
SELECT aisle + 1 AS "next aisle", group_concat(label) FROM shelf WHERE "next aisle" = 2 GROUP BY aisle;
SELECT * FROM (SELECT aisle, height + 1 FROM shelf) GROUP BY aisle;
SELECT * FROM (SELECT one.aisle, other.aisle FROM shelf AS one, shelf AS other) GROUP BY 1;
SELECT * FROM (SELECT height > 1 FROM shelf) NATURAL JOIN (SELECT height > 1 FROM shelf);
SELECT *, -height AS height FROM shelf ORDER BY height LIMIT 1;
SELECT height, aisle AS height FROM shelf UNION ALL SELECT 9, 9 ORDER BY height LIMIT 1;
WITH first AS (SELECT * FROM shelf) SELECT * FROM (WITH shelf AS (SELECT 1 AS label) SELECT label FROM first LIMIT 1);
WITH unrelated(unrelated_key) AS (VALUES (1), (1)) SELECT aisle FROM shelf;
CREATE TABLE answer("true", guess);
INSERT INTO answer VALUES (0, 1), (1, 1);
SELECT "true" FROM answer WHERE "true" = guess;

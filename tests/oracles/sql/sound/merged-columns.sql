-- Inside parentheses, USING changes the order of the columns that * shows.
CREATE TABLE pair(x, y);
INSERT INTO pair VALUES (0, 1);
SELECT * FROM pair AS a JOIN (pair AS b JOIN pair AS c USING (y, x));
-- Which of two columns of one name is joined is not defined.
SELECT 1 FROM pair AS a NATURAL JOIN (pair AS b JOIN (SELECT y AS x FROM pair) AS c);

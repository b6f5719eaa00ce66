-- Inside parentheses, USING changes the order of the columns that * shows.
CREATE TABLE pair(x, y);
INSERT INTO pair VALUES (0, 1);
SELECT * FROM pair AS a JOIN (pair AS b JOIN pair AS c USING (y, x));

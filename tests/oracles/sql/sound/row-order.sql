-- Without a total order, the engine may take any row first.
CREATE TABLE lap(runner TEXT, heat INT, seconds REAL);
INSERT INTO lap VALUES ('c', 1, 0.3), ('a', 1, 1e17), ('b', 1, -1e17), ('d', 2, 0.1);
CREATE INDEX by_heat ON lap(heat, runner, seconds);
SELECT runner FROM lap WHERE heat < 3 ORDER BY heat LIMIT 2;
SELECT (SELECT runner FROM lap AS other WHERE other.heat = lap.heat) FROM lap WHERE heat = 1;
SELECT runner, count(*) FROM lap WHERE heat < 3 GROUP BY heat;
SELECT json_group_array(runner) FROM lap WHERE heat < 3;
SELECT avg(seconds) FROM lap WHERE heat < 3;
SELECT runner, lag(runner) OVER (PARTITION BY heat) FROM lap WHERE heat < 3;
SELECT runner, count(*) OVER (ORDER BY heat ROWS BETWEEN 1 PRECEDING AND CURRENT ROW) FROM lap WHERE heat < 3;

-- Of values that compare equal, the engine may keep any.
CREATE TABLE fruit(name TEXT COLLATE NOCASE, code TEXT COLLATE RTRIM, weight, crate INT);
INSERT INTO fruit VALUES ('fig', 'x', 2.0, 3), ('FIG', 'x  ', 2, 2), ('Fig', 'x ', 2, 1), ('kiwi', 'y', 4, NULL);
CREATE INDEX by_crate ON fruit(crate, name, code, weight);
SELECT DISTINCT name FROM fruit WHERE crate < 9;
SELECT code, count(*) FROM fruit WHERE crate < 9 GROUP BY code;
SELECT min(weight), max(name) FROM fruit WHERE crate < 9;
SELECT weight FROM fruit WHERE crate = 3 UNION SELECT weight FROM fruit WHERE crate = 2;
SELECT length(code) FROM (SELECT DISTINCT code FROM fruit) WHERE length(code) > 1;
SELECT sum(DISTINCT weight) FROM fruit WHERE crate < 9;
SELECT pow(min((crate - 2) * 0.0), -1) FROM fruit WHERE crate < 9;

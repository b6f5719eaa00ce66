-- One name may stand for several tables.
CREATE TABLE item(size INT);
INSERT INTO item VALUES (1), (2), (3);
ATTACH ':memory:' AS other;
CREATE TABLE other.item(size INT);
INSERT INTO other.item VALUES (2);
SELECT * FROM other.item AS theirs JOIN item AS ours ON theirs.size <= ours.size;
CREATE TEMP TABLE item(size INT);
INSERT INTO item VALUES (9);
SELECT size FROM main.item WHERE size > 1;

-- These may differ from one call to the next.
CREATE TABLE die(face INT);
INSERT INTO die VALUES (1), (2), (3), (4), (5), (6);
CREATE VIEW thrown AS SELECT face FROM die WHERE random() % 2;
SELECT face FROM thrown WHERE face > 1;
SELECT hex(randomblob(face)) FROM die;
SELECT face FROM die WHERE face > total_changes() - 3;
SELECT last_insert_rowid() FROM die WHERE face > 1;

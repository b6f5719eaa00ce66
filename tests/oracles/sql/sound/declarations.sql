-- Rare spellings of a rowid alias, and columns that nobody declared.
CREATE TABLE bracketed([id] [integer] PRIMARY KEY, name);
CREATE TABLE counted("id" INTEGER, name, PRIMARY KEY("id" AUTOINCREMENT));
INSERT INTO bracketed VALUES (10, 'a');
INSERT INTO counted VALUES (10, 'a');
SELECT * FROM bracketed;
SELECT * FROM counted;
CREATE TABLE stringly(id INTEGER, name, PRIMARY KEY('id'));
CREATE VIRTUAL TABLE bare USING fts4;
INSERT INTO stringly VALUES (10, 'a');
INSERT INTO bare VALUES ('a');
SELECT * FROM stringly;
SELECT * FROM bare JOIN bracketed;

-- A script that lies to the engine gets what it asks for.
CREATE TABLE account(balance INT);
INSERT INTO account VALUES (NULL), (5);
PRAGMA writable_schema = ON;
UPDATE sqlite_master SET sql = 'CREATE TABLE account(balance INT NOT NULL)';
PRAGMA writable_schema = RESET;
SELECT balance FROM account WHERE balance IS NULL;

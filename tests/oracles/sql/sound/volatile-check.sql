-- This CHECK held when each row went in, and the integrity check finds that it no longer does.
CREATE TABLE ticket(number CHECK (number > last_insert_rowid()));
INSERT INTO ticket VALUES (1);
INSERT INTO ticket VALUES (2);

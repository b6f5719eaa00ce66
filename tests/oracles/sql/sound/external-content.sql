-- Keeping a full-text index in step with its content is the user's job.
CREATE TABLE article(id INTEGER PRIMARY KEY, body);
INSERT INTO article VALUES (1, 'red fox'), (2, 'grey fox');
CREATE VIRTUAL TABLE search USING fts5(body, content='article', content_rowid='id');
INSERT INTO search(search) VALUES ('rebuild');
DELETE FROM article WHERE id = 1;
SELECT body FROM search WHERE search MATCH 'fox';

-- On the table's own column, = is a search and has no negation.
CREATE VIRTUAL TABLE page USING fts5(body);
INSERT INTO page VALUES ('red fox'), ('grey fox'), ('hen');
SELECT body FROM page WHERE page = 'fox';
SELECT body FROM page('fox') WHERE body > 'h';
SELECT body FROM page WHERE page MATCH 'fox' AND body > 'h';

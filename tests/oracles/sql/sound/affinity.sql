-- A rewrite must keep the affinity and the collation of each comparison.
CREATE TABLE part(id INTEGER PRIMARY KEY, label TEXT COLLATE NOCASE, plain TEXT, amount NUMERIC, loose);
INSERT INTO part VALUES (1, 'bolt', 'BOLT', 12, '12'), (12, '12', '12.0', 1, 12);
SELECT id FROM part WHERE plain = label;
SELECT id FROM part WHERE amount = '12' OR label = 12;
SELECT id FROM part WHERE loose IN (amount, plain);
SELECT id FROM part WHERE plain IN (SELECT amount FROM part);
SELECT id FROM part WHERE (plain, loose) = (label, amount);
SELECT min(label) FROM part WHERE plain BETWEEN label AND 'z';
SELECT * FROM (SELECT plain AS v FROM part UNION ALL SELECT amount FROM part) WHERE v = 12;

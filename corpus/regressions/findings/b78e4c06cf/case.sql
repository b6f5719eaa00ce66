CREATE VIEW v0 AS VALUES (1, 1), (NULL, 1);
SELECT a1.column1 FROM v0 AS a0 JOIN v0 AS a1 WHERE a0.column2 = a1.column2;

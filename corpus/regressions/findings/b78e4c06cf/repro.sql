-- expect: equal
-- relation: optimizations-off
-- set-up
CREATE VIEW v0 AS VALUES (1, 1), (NULL, 1);
-- source
SELECT a1.column1 FROM v0 AS a0 JOIN v0 AS a1 WHERE a0.column2 = a1.column2;
-- returned: (NULL) (NULL) (NULL) (NULL)
-- set-up
.testctrl optimizations 0xffffffff
-- follow-up
SELECT a1.column1 FROM v0 AS a0 JOIN v0 AS a1 WHERE a0.column2 = a1.column2;
-- returned: (1) (NULL) (1) (NULL)

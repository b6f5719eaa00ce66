-- expect: equal
-- relation: mirror-comparison
-- source
SELECT 1 WHERE (1 NOT IN ()) IS 2;
-- returned: no rows
-- follow-up
SELECT 1 WHERE 2 IS (1 NOT IN ());
-- returned: (1)

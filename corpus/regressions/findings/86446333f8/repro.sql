-- expect: equal
-- relation: optimizations-off
-- source
SELECT min(1) FILTER (WHERE 0) OVER (ROWS BETWEEN CURRENT ROW AND CURRENT ROW);
-- returned: (1)
-- set-up
.testctrl optimizations 0xffffffff
-- follow-up
SELECT min(1) FILTER (WHERE 0) OVER (ROWS BETWEEN CURRENT ROW AND CURRENT ROW);
-- returned: (NULL)

-- Each query must go through a relation, and none may raise an alarm.
CREATE TABLE sale(id INT PRIMARY KEY, shop INT, item TEXT, price DECIMAL(8,2), day DATE, tags TEXT[]);
INSERT INTO sale VALUES (1, 1, 'tea', 2.50, '2024-01-31', ARRAY['hot']), (2, 1, 'Tea', 3.00, '2024-02-01', NULL),
  (3, 2, 'jam', NULL, '2024-02-29', ARRAY['red', 'hot']), (4, NULL, NULL, 2.50, NULL, ARRAY['red']);
CREATE TABLE shop AS SELECT n AS shop, n % 2 AS region FROM generate_series(1, 3) AS g(n);
CREATE INDEX by_shop ON sale(shop);
SELECT shop, item, grouping(shop, item), sum(price) FROM sale GROUP BY ROLLUP(shop, item) HAVING count(*) > 0;
SELECT DISTINCT ON (shop) shop, item FROM sale WHERE price > 0 OR item < 'k' ORDER BY shop, id DESC;
SELECT id, rank() OVER (PARTITION BY shop ORDER BY price), count(*) OVER (PARTITION BY tags) FROM sale;
SELECT sum(id) OVER (ORDER BY id ROWS BETWEEN 1 PRECEDING AND UNBOUNDED FOLLOWING), greatest(id, shop) FROM sale;
SELECT shop, region, item FROM sale JOIN shop USING (shop) FULL JOIN shop AS other(shop, area) USING (shop);
SELECT extract(month FROM day + INTERVAL '1 day') AS next, array_agg(item), stddev(CAST(price AS FLOAT8)) FROM sale GROUP BY 1;
SELECT id, tag FROM sale, unnest(tags) AS each(tag) WHERE tags[1] <> tag OR id BETWEEN 1 AND 2;
(SELECT item FROM sale ORDER BY id LIMIT 2) EXCEPT ALL SELECT 'tea';
SELECT id FROM sale EXCEPT ALL SELECT shop FROM sale;
SELECT item FROM sale LIMIT 3;
SELECT id FROM sale WHERE tags @> '{hot}' AND item ~* '^t' AND shop = ANY (ARRAY[1, 3]) FOR UPDATE;
SELECT percentile_disc(0.5) WITHIN GROUP (ORDER BY price), jsonb_agg(item ORDER BY id) -> 0 FROM sale;
SELECT * FROM ROWS FROM (generate_series(1, 2), unnest(ARRAY['a'])) AS r(n, s) WHERE n > 1;
PREPARE page AS SELECT item FROM sale WHERE id > $1 ORDER BY id OFFSET $2;
EXECUTE page(1, 1);
SET enable_hashjoin = off;
EXPLAIN SELECT count(*) FROM sale JOIN shop ON sale.shop = shop.shop WHERE region = 1;

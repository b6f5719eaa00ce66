# Each query must go through a relation, and none may raise an alarm.
CREATE TABLE shop(shop INT, region INT);
INSERT INTO shop VALUES (1, 1), (2, 0), (3, 1);
SELECT sum(shop) OVER (ORDER BY shop ROWS BETWEEN CURRENT ROW AND 9000000000 FOLLOWING) FROM shop;
CREATE TABLE `sale`(`id` INT UNSIGNED NOT NULL AUTO_INCREMENT, shop INT, item VARCHAR(20), price DECIMAL(8,2), `day` DATETIME,
  PRIMARY KEY (`id`), KEY by_shop(shop)) ENGINE=InnoDB DEFAULT CHARSET=utf8mb4;
INSERT INTO sale(shop, item, price, day) VALUES (1, 'tea', 2.50, '2024-01-31 10:00'), (1, "rye", 3.00, '2024-02-01'),
  (2, 'jam', NULL, '2024-02-29'), (NULL, NULL, 2.50, NULL);
SELECT shop, sum(price) FROM sale GROUP BY shop WITH ROLLUP;
SELECT id, rank() OVER (PARTITION BY shop ORDER BY price), greatest(shop, 2) FROM sale;
SELECT shop, region, item FROM sale JOIN shop USING (shop) WHERE price BETWEEN 1 AND 3;
SELECT STRAIGHT_JOIN s.id FROM sale AS s FORCE INDEX (by_shop), shop WHERE s.shop <=> shop.shop;
SELECT date_format(day + INTERVAL 1 DAY, '%Y-%m') AS next, group_concat(id ORDER BY id SEPARATOR '|') FROM sale GROUP BY 1;
SELECT id FROM sale WHERE (shop, id) > (1, 1) AND item REGEXP '^[jr]';
SELECT shop FROM shop WHERE shop NOT IN (SELECT shop FROM sale WHERE price > 0) OR region = 0;
SELECT shop FROM shop UNION ALL SELECT shop FROM sale;
SELECT item FROM sale LIMIT 1, 2;
SELECT DISTINCT region FROM shop WHERE shop > 1;
SET optimizer_switch = 'semijoin=off';
SELECT count(*) FROM sale WHERE EXISTS (SELECT 1 FROM shop WHERE sale.shop = shop.shop AND region = 1);

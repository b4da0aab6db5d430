-- The generator rounds counts down. An order has from one to seven items, and three scales have a published total.
\set suppliers 10000 * :scale
\set items case when :scale = 0.01 then 60175 when :scale = 0.1 then 600572 when :scale = 1 then 6001215 else 0 end
\set slack case when :items > 0 then 0 else int(60000 * :scale) end
\set items case when :items > 0 then :items else int(6000000 * :scale) end
SELECT 'region' AS miscounted, COUNT(*) AS found FROM region HAVING COUNT(*) <> 5
UNION ALL SELECT 'nation' AS miscounted, COUNT(*) AS found FROM nation HAVING COUNT(*) <> 25
UNION ALL SELECT 'supplier' AS miscounted, COUNT(*) AS found FROM supplier HAVING ABS(COUNT(*) - 1 * :suppliers) >= 1
UNION ALL SELECT 'customer' AS miscounted, COUNT(*) AS found FROM customer HAVING ABS(COUNT(*) - 15 * :suppliers) >= 1
UNION ALL SELECT 'part' AS miscounted, COUNT(*) AS found FROM part HAVING ABS(COUNT(*) - 20 * :suppliers) >= 1
UNION ALL SELECT 'partsupp' AS miscounted, COUNT(*) AS found FROM partsupp HAVING ABS(COUNT(*) - 80 * :suppliers) >= 4
UNION ALL SELECT 'orders' AS miscounted, COUNT(*) AS found FROM orders HAVING ABS(COUNT(*) - 150 * :suppliers) >= 1
UNION ALL SELECT 'lineitem' AS miscounted, COUNT(*) AS found FROM lineitem HAVING ABS(COUNT(*) - :items) > :slack;

-- Small-quantity-order revenue
SELECT SUM(l_extendedprice) / 7 AS avg_yearly FROM part JOIN lineitem ON l_partkey = p_partkey
WHERE p_brand = 'Brand#23' AND p_container = 'MED BOX'
  AND l_quantity < (SELECT 0.2 * AVG(o.l_quantity) FROM lineitem o WHERE o.l_partkey = p_partkey);

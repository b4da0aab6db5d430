-- Potential part promotion
SELECT s_name, s_address FROM nation JOIN supplier ON s_nationkey = n_nationkey
WHERE n_name = 'CANADA' AND s_suppkey IN (
  SELECT ps_suppkey FROM part JOIN partsupp ON ps_partkey = p_partkey
  WHERE p_name LIKE 'forest%' AND ps_availqty > (
    SELECT 0.5 * SUM(l_quantity) FROM lineitem
    WHERE l_partkey = ps_partkey AND l_suppkey = ps_suppkey AND l_shipdate BETWEEN DATE '1994-01-01' AND DATE '1994-12-31'))
ORDER BY s_name;

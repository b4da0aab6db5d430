-- Product type profit
SELECT n_name, o_year, SUM(amount) AS sum_profit FROM (
  SELECT n_name, EXTRACT(YEAR FROM o_orderdate) AS o_year,
    l_extendedprice * (1 - l_discount) - ps_supplycost * l_quantity AS amount
  FROM part JOIN partsupp ON ps_partkey = p_partkey JOIN lineitem ON l_partkey = ps_partkey AND l_suppkey = ps_suppkey
    JOIN orders ON o_orderkey = l_orderkey JOIN supplier ON s_suppkey = ps_suppkey JOIN nation ON n_nationkey = s_nationkey
  WHERE p_name LIKE '%green%') profits
GROUP BY n_name, o_year ORDER BY n_name, o_year DESC;

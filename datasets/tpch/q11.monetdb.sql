-- Important stock, compared as DOUBLE, since the product overflows DECIMAL
\set parts int(10000 * greatest(1, :scale))
SELECT ps_partkey, SUM(ps_supplycost * ps_availqty) AS stock_value
FROM nation JOIN supplier ON s_nationkey = n_nationkey JOIN partsupp ON ps_suppkey = s_suppkey WHERE n_name = 'GERMANY'
GROUP BY ps_partkey HAVING CAST(SUM(ps_supplycost * ps_availqty) AS DOUBLE) * :parts > (
  SELECT CAST(SUM(o.ps_supplycost * o.ps_availqty) AS DOUBLE)
  FROM nation n JOIN supplier s ON s.s_nationkey = n.n_nationkey JOIN partsupp o ON o.ps_suppkey = s.s_suppkey
  WHERE n.n_name = 'GERMANY')
ORDER BY stock_value DESC;

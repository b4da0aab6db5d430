-- Large volume customer, with the date as text, since the tested driver can move it by a day
SELECT c_name, c_custkey, o_orderkey, CAST(o_orderdate AS CLOB) AS o_orderdate, o_totalprice, sum_qty
FROM (SELECT l_orderkey, SUM(l_quantity) AS sum_qty FROM lineitem GROUP BY l_orderkey HAVING SUM(l_quantity) > 300) heavy
  JOIN orders ON o_orderkey = l_orderkey JOIN customer ON c_custkey = o_custkey
ORDER BY o_totalprice DESC, o_orderdate LIMIT 100;

-- Order priority checking
SELECT o_orderpriority, COUNT(*) AS order_count FROM orders
WHERE o_orderdate BETWEEN DATE '1993-07-01' AND DATE '1993-09-30'
  AND EXISTS (SELECT 1 FROM lineitem WHERE l_orderkey = o_orderkey AND l_commitdate < l_receiptdate)
GROUP BY o_orderpriority ORDER BY o_orderpriority;

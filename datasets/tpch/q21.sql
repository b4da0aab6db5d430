-- Suppliers who kept orders waiting
SELECT s_name, COUNT(*) AS numwait
FROM nation JOIN supplier ON s_nationkey = n_nationkey JOIN lineitem own ON own.l_suppkey = s_suppkey
  JOIN orders ON o_orderkey = own.l_orderkey
WHERE n_name = 'SAUDI ARABIA' AND o_orderstatus = 'F' AND own.l_receiptdate > own.l_commitdate
  AND EXISTS (SELECT 1 FROM lineitem o WHERE o.l_orderkey = own.l_orderkey AND o.l_suppkey <> own.l_suppkey)
  AND NOT EXISTS (SELECT 1 FROM lineitem late
    WHERE late.l_orderkey = own.l_orderkey AND late.l_suppkey <> own.l_suppkey AND late.l_receiptdate > late.l_commitdate)
GROUP BY s_name ORDER BY numwait DESC, s_name LIMIT 100;

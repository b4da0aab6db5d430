-- Volume shipping
SELECT supp_nation, cust_nation, l_year, SUM(volume) AS revenue FROM (
  SELECT sn.n_name AS supp_nation, cn.n_name AS cust_nation, EXTRACT(YEAR FROM l_shipdate) AS l_year,
    l_extendedprice * (1 - l_discount) AS volume
  FROM nation cn JOIN customer ON c_nationkey = cn.n_nationkey JOIN orders ON o_custkey = c_custkey
    JOIN lineitem ON l_orderkey = o_orderkey JOIN supplier ON s_suppkey = l_suppkey
    JOIN nation sn ON sn.n_nationkey = s_nationkey
  WHERE sn.n_name IN ('FRANCE', 'GERMANY') AND cn.n_name IN ('FRANCE', 'GERMANY') AND sn.n_name <> cn.n_name
    AND l_shipdate BETWEEN DATE '1995-01-01' AND DATE '1996-12-31') shipments
GROUP BY supp_nation, cust_nation, l_year ORDER BY supp_nation, cust_nation, l_year;

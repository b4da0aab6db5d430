-- Global sales opportunity
SELECT cntrycode, COUNT(*) AS numcust, SUM(c_acctbal) AS totacctbal FROM (
  SELECT SUBSTRING(c_phone, 1, 2) AS cntrycode, c_acctbal FROM customer
  WHERE SUBSTRING(c_phone, 1, 2) IN ('13', '17', '18', '23', '29', '30', '31')
    AND NOT EXISTS (SELECT 1 FROM orders WHERE o_custkey = c_custkey)
    AND c_acctbal > (SELECT AVG(o.c_acctbal) FROM customer o
      WHERE o.c_acctbal > 0 AND SUBSTRING(o.c_phone, 1, 2) IN ('13', '17', '18', '23', '29', '30', '31'))) prospects
GROUP BY cntrycode ORDER BY cntrycode;

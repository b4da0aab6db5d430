-- Promotion effect. A quotient of these decimals would be truncated to six places.
SELECT 100 * CAST(SUM(CASE WHEN p_type LIKE 'PROMO%' THEN l_extendedprice * (1 - l_discount) ELSE 0 END) AS FLOAT)
  / SUM(l_extendedprice * (1 - l_discount)) AS promo_revenue
FROM lineitem JOIN part ON p_partkey = l_partkey WHERE l_shipdate BETWEEN DATE '1995-09-01' AND DATE '1995-09-30';

-- Discounted revenue
SELECT SUM(l_extendedprice * (1 - l_discount)) AS revenue FROM part JOIN lineitem ON l_partkey = p_partkey
WHERE l_shipmode IN ('AIR', 'AIR REG') AND l_shipinstruct = 'DELIVER IN PERSON' AND (
  (p_brand = 'Brand#12' AND p_container IN ('SM CASE', 'SM BOX', 'SM PACK', 'SM PKG')
    AND p_size BETWEEN 1 AND 5 AND l_quantity BETWEEN 1 AND 11)
  OR (p_brand = 'Brand#23' AND p_container IN ('MED BAG', 'MED BOX', 'MED PKG', 'MED PACK')
    AND p_size BETWEEN 1 AND 10 AND l_quantity BETWEEN 10 AND 20)
  OR (p_brand = 'Brand#34' AND p_container IN ('LG CASE', 'LG BOX', 'LG PACK', 'LG PKG')
    AND p_size BETWEEN 1 AND 15 AND l_quantity BETWEEN 20 AND 30));

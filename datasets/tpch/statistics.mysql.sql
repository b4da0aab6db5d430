ANALYZE TABLE region, nation, supplier, customer, part, partsupp, orders, lineitem;

ANALYZE item, warehouse, stock, district, customer, history, orders, new_order, order_line;

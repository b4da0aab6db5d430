SELECT * FROM (
  SELECT d_w_id, d_id, d_next_o_id - 1 AS last_id,
    (SELECT MAX(o_id) FROM orders WHERE o_w_id = d_w_id AND o_d_id = d_id) AS last_order,
    (SELECT MAX(no_o_id) FROM new_order WHERE no_w_id = d_w_id AND no_d_id = d_id) AS last_new_order
  FROM district) ids
WHERE last_id <> COALESCE(last_order, 0) OR last_id <> COALESCE(last_new_order, last_id)

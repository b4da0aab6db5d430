SELECT w_id, w_ytd, total FROM warehouse
LEFT JOIN (SELECT d_w_id, SUM(d_ytd) AS total FROM district GROUP BY d_w_id) districts ON d_w_id = w_id
WHERE w_ytd <> COALESCE(total, 0)

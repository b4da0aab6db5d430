-- Node n of N is home to warehouses n, n + N, n + 2N and so on. Each worker is a terminal of one of them.
\set homes (:scale - :node) / :nodes + 1
\set w :client_id % :homes * :nodes + :node
\if :wait_times
  \sleep 2 s
\endif

\set carrier random(1, 10)

BEGIN ISOLATION LEVEL :isolation;
\for d from 1 to 10
  -- A district without a new order is skipped.
  \set o 0
  SELECT no_o_id AS o, (SELECT o_c_id FROM orders WHERE o_w_id = :w AND o_d_id = :d AND o_id = no_o_id) AS c
  FROM new_order WHERE no_w_id = :w AND no_d_id = :d ORDER BY no_w_id, no_d_id, no_o_id LIMIT 1 FOR UPDATE \aset
  \if :o > 0
    DELETE FROM new_order WHERE no_w_id = :w AND no_d_id = :d AND no_o_id = :o;
    UPDATE orders SET o_carrier_id = :carrier WHERE o_w_id = :w AND o_d_id = :d AND o_id = :o;
    UPDATE order_line SET ol_delivery_d = CURRENT_TIMESTAMP WHERE ol_w_id = :w AND ol_d_id = :d AND ol_o_id = :o;
    UPDATE customer SET c_delivery_cnt = c_delivery_cnt + 1,
      c_balance = c_balance + (SELECT SUM(ol_amount) FROM order_line WHERE ol_w_id = :w AND ol_d_id = :d AND ol_o_id = :o)
    WHERE c_w_id = :w AND c_d_id = :d AND c_id = :c;
  \endif
\endfor
COMMIT;

\if :wait_times
  \set think_ms int(least(10, -ln(random(1, 1000000) / 1000000.0)) * 5000)
  \sleep :think_ms ms
\endif

-- Node n of N is home to warehouses n, n + N, n + 2N and so on. Each worker is a terminal of one of them.
\set homes (:scale - :node) / :nodes + 1
\set w :client_id % :homes * :nodes + :node
\if :wait_times
  \sleep 18 s
\endif

\set d random(1, 10)
\set dist list('01', '02', '03', '04', '05', '06', '07', '08', '09', '10')[:d]
\set c ((random(0, 1023) | random(1, :customers)) + 259) % :customers + 1
\set lines random(5, 15)
\set ordered list()
\set suppliers list()
\set all_local 1
\for n from 1 to :lines
  -- One order in a hundred ends with an item that does not exist.
  \set is_invalid :n = :lines and random(1, 100) = 1
  \set ordered list(:ordered, case when :is_invalid then :items + 1 else ((random(0, 8191) | random(1, :items)) + 7911) % :items + 1 end)
  \if :scale > 1 and random(1, 100) = 1
    \set suppliers list(:suppliers, (:w + random(0, :scale - 2)) % :scale + 1)
    \set all_local 0
  \else
    \set suppliers list(:suppliers, :w)
  \endif
\endfor
-- Locking the stock in one order prevents deadlocks.
\set ordered sort(:ordered)
\set last_item :ordered[:lines]

BEGIN ISOLATION LEVEL :isolation;
UPDATE district SET d_next_o_id = d_next_o_id + 1 WHERE d_w_id = :w AND d_id = :d;
SELECT d_next_o_id - 1 AS o, w_tax, d_tax, c_discount, c_last, c_credit,
  (SELECT COUNT(*) FROM item WHERE i_id = :last_item) AS last_item_count
FROM warehouse, district, customer
WHERE w_id = :w AND d_w_id = :w AND d_id = :d AND c_w_id = :w AND c_d_id = :d AND c_id = :c \gset
INSERT INTO orders (o_w_id, o_d_id, o_id, o_c_id, o_entry_d, o_ol_cnt, o_all_local)
VALUES (:w, :d, :o, :c, CURRENT_TIMESTAMP, :lines, :all_local);
INSERT INTO new_order (no_w_id, no_d_id, no_o_id) VALUES (:w, :d, :o);
\for n from 1 to :lines
  \set i :ordered[:n]
  \set supplier :suppliers[:n]
  \set remote case when :supplier = :w then 0 else 1 end
  \set quantity random(1, 10)
  UPDATE stock SET s_quantity = s_quantity - :quantity + CASE WHEN s_quantity - :quantity >= 10 THEN 0 ELSE 91 END,
    s_ytd = s_ytd + :quantity, s_order_cnt = s_order_cnt + 1, s_remote_cnt = s_remote_cnt + :remote
  WHERE s_w_id = :supplier AND s_i_id = :i;
  INSERT INTO order_line (ol_w_id, ol_d_id, ol_o_id, ol_number, ol_i_id, ol_supply_w_id, ol_quantity, ol_amount, ol_dist_info)
  SELECT :w, :d, :o, :n, i_id, s_w_id, :quantity, i_price * :quantity, s_dist_:dist
  FROM item, stock WHERE i_id = :i AND s_w_id = :supplier AND s_i_id = :i;
\endfor
-- What the terminal shows.
SELECT ol_amount, i_name, i_price, s_quantity, CASE WHEN i_data LIKE '%ORIGINAL%' AND s_data LIKE '%ORIGINAL%' THEN 'B' ELSE 'G' END
FROM order_line JOIN item ON i_id = ol_i_id JOIN stock ON s_w_id = ol_supply_w_id AND s_i_id = ol_i_id
WHERE ol_w_id = :w AND ol_d_id = :d AND ol_o_id = :o;
\if :last_item_count = 0
  ROLLBACK;
\else
  COMMIT;
\endif

\if :wait_times
  \set think_ms int(least(10, -ln(random(1, 1000000) / 1000000.0)) * 12000)
  \sleep :think_ms ms
\endif

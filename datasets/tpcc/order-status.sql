-- Node n of N is home to warehouses n, n + N, n + 2N and so on. Each worker is a terminal of one of them.
\set homes (:scale - :node) / :nodes + 1
\set w :client_id % :homes * :nodes + :node
\if :wait_times
  \sleep 2 s
\endif

\set d random(1, 10)

BEGIN ISOLATION LEVEL :isolation;
\if random(1, 100) <= 60
  \set number ((random(0, 255) | random(0, 999)) + 223) % :last_names
  \set syllable list('BAR', 'OUGHT', 'ABLE', 'PRI', 'PRES', 'ESE', 'ANTI', 'CALLY', 'ATION', 'EING')
  \set name concat(:syllable[:number / 100 + 1], :syllable[:number / 10 % 10 + 1], :syllable[:number % 10 + 1])
  SELECT c_id FROM customer WHERE c_w_id = :w AND c_d_id = :d AND c_last = :name ORDER BY c_first \lset
  \set c :c_id[(size(:c_id) + 1) / 2]
\else
  \set c ((random(0, 1023) | random(1, :customers)) + 259) % :customers + 1
\endif
SELECT c_first, c_middle, c_last, c_balance FROM customer WHERE c_w_id = :w AND c_d_id = :d AND c_id = :c;
SELECT o_id AS o, o_entry_d, o_carrier_id FROM orders WHERE o_w_id = :w AND o_d_id = :d AND o_c_id = :c
ORDER BY o_w_id DESC, o_d_id DESC, o_c_id DESC, o_id DESC LIMIT 1 \gset
SELECT ol_i_id, ol_supply_w_id, ol_quantity, ol_amount, ol_delivery_d FROM order_line
WHERE ol_w_id = :w AND ol_d_id = :d AND ol_o_id = :o;
COMMIT;

\if :wait_times
  \set think_ms int(least(10, -ln(random(1, 1000000) / 1000000.0)) * 10000)
  \sleep :think_ms ms
\endif

-- Node n of N is home to warehouses n, n + N, n + 2N and so on. Each worker is a terminal of one of them.
\set homes (:scale - :node) / :nodes + 1
\set w :client_id % :homes * :nodes + :node
\if :wait_times
  \sleep 2 s
\endif

\set d :client_id / :homes % 10 + 1
\set threshold random(10, 20)

BEGIN ISOLATION LEVEL :isolation;
SELECT d_next_o_id AS next_o FROM district WHERE d_w_id = :w AND d_id = :d \gset
\set first_o :next_o - 20
SELECT COUNT(DISTINCT ol_i_id) FROM order_line
WHERE ol_w_id = :w AND ol_d_id = :d AND ol_o_id >= :first_o AND ol_o_id < :next_o
  AND (SELECT s_quantity FROM stock WHERE s_w_id = :w AND s_i_id = ol_i_id) < :threshold;
COMMIT;

\if :wait_times
  \set think_ms int(least(10, -ln(random(1, 1000000) / 1000000.0)) * 5000)
  \sleep :think_ms ms
\endif

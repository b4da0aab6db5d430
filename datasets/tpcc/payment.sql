-- Node n of N is home to warehouses n, n + N, n + 2N and so on. Each worker is a terminal of one of them.
\set homes (:scale - :node) / :nodes + 1
\set w :client_id % :homes * :nodes + :node
\if :wait_times
  \sleep 3 s
\endif

\set d random(1, 10)
\set amount random(100, 500000) / 100.0
\set is_remote :scale > 1 and random(1, 100) <= 15
\set c_w case when :is_remote then (:w + random(0, :scale - 2)) % :scale + 1 else :w end
\set c_d case when :is_remote then random(1, 10) else :d end
\set h unique_id()

BEGIN ISOLATION LEVEL :isolation;
\if random(1, 100) <= 60
  \set number ((random(0, 255) | random(0, 999)) + 223) % :last_names
  \set syllable list('BAR', 'OUGHT', 'ABLE', 'PRI', 'PRES', 'ESE', 'ANTI', 'CALLY', 'ATION', 'EING')
  \set name concat(:syllable[:number / 100 + 1], :syllable[:number / 10 % 10 + 1], :syllable[:number % 10 + 1])
  SELECT c_id FROM customer WHERE c_w_id = :c_w AND c_d_id = :c_d AND c_last = :name ORDER BY c_first \lset
  \set c :c_id[(size(:c_id) + 1) / 2]
\else
  \set c ((random(0, 1023) | random(1, :customers)) + 259) % :customers + 1
\endif
\set entry concat(:c, ' ', :c_d, ' ', :c_w, ' ', :d, ' ', :w, ' ', :amount, ' | ')
UPDATE customer SET c_balance = c_balance - :amount, c_ytd_payment = c_ytd_payment + :amount, c_payment_cnt = c_payment_cnt + 1,
  c_data = CASE WHEN c_credit = 'BC' THEN SUBSTRING(CONCAT(CAST(:entry AS CHAR(40)), c_data), 1, 500) ELSE c_data END
WHERE c_w_id = :c_w AND c_d_id = :c_d AND c_id = :c;
INSERT INTO history (h_id, h_c_w_id, h_c_d_id, h_c_id, h_w_id, h_d_id, h_date, h_amount, h_data)
SELECT :h, :c_w, :c_d, :c, w_id, d_id, CURRENT_TIMESTAMP, :amount, CONCAT(w_name, '    ', d_name)
FROM warehouse, district WHERE w_id = :w AND d_w_id = :w AND d_id = :d;
-- What the terminal shows.
SELECT w_street_1, w_street_2, w_city, w_state, w_zip, d_street_1, d_street_2, d_city, d_state, d_zip,
  c_first, c_middle, c_last, c_street_1, c_street_2, c_city, c_state, c_zip, c_phone, c_since, c_credit, c_credit_lim,
  c_discount, c_balance, CASE WHEN c_credit = 'BC' THEN SUBSTRING(c_data, 1, 200) END
FROM warehouse, district, customer
WHERE w_id = :w AND d_w_id = :w AND d_id = :d AND c_w_id = :c_w AND c_d_id = :c_d AND c_id = :c;
-- The most contended rows come last, so that they are locked for the shortest time.
UPDATE district SET d_ytd = d_ytd + :amount WHERE d_w_id = :w AND d_id = :d;
UPDATE warehouse SET w_ytd = w_ytd + :amount WHERE w_id = :w;
COMMIT;

\if :wait_times
  \set think_ms int(least(10, -ln(random(1, 1000000) / 1000000.0)) * 12000)
  \sleep :think_ms ms
\endif

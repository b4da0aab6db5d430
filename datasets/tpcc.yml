# Derived from TPC-C. Its results are not audited, and are not comparable with published ones. The scale is the number of warehouses.
schema: tpcc
duration: 1m
preloadBatchSize: 50000
buildKeys: after
buildIndexes: after
variables:
  isolation: READ COMMITTED
  wait_times: false       # whether each worker has the keying and think times of a terminal
  items: 100000
  customers: 3000         # in each district, and so many orders
  delivered: "${customers * 7 / 10}"
  last_names: "${least(1000, customers)}"

  # Parts of the expressions in the table files. A hash stands for a random number that several columns must agree on.
  # Two consecutive orders have 20 lines together, so that a line's row number gives its order.
  first_lines: "(5 + (hash((:row - 1) / 20) & 1073741823) % 11)"
  line_order: "((:row - 1) / 20 * 2 + case when (:row - 1) % 20 < ${first_lines} then 0 else 1 end)"
  name_number: >-
    (case when (:row - 1) % ${customers} < ${last_names} then (:row - 1) % ${customers}
    else ((hash(:row, 1) & 255 | (hash(:row, 2) & 1073741823) % 1000) + 157) % 1000 end)
  syllables: "list('BAR', 'OUGHT', 'ABLE', 'PRI', 'PRES', 'ESE', 'ANTI', 'CALLY', 'ATION', 'EING')"
  brand_data: >-
    case when random(1, 10) > 1 then generate('VariableString,26,50')
    else concat(generate('VariableString,9,21'), 'ORIGINAL', generate('VariableString,9,21')) end
requires:
  "scale >= node and int(scale) = scale": Each node needs a warehouse. Give a whole --scale of at least --nodes.
  "customers > 0 and customers % 20 = 0": customers must be a multiple of 20.
tables:
  - {name: item, preload: "${items}"}
  - {name: warehouse, preload: "${scale}"}
  - {name: stock, preload: "${scale * items}"}
  - {name: district, preload: "${scale * 10}"}
  - {name: customer, preload: "${scale * 10 * customers}"}
  - {name: history, preload: "${scale * 10 * customers}"}
  - {name: orders, preload: "${scale * 10 * customers}"}
  - {name: new_order, preload: "${scale * 10 * (customers - delivered)}"}
  - {name: order_line, preload: "${scale * 100 * customers}"}
afterPreload: statistics
scripts:
  - {name: new-order, weight: 45, perMinuteLabel: "new orders a minute (derived from TPC-C; not an audited result)"}
  - {name: payment, weight: 43}
  - {name: order-status, weight: 4}
  - {name: delivery, weight: 4}
  - {name: stock-level, weight: 4}

# The specification's twelve consistency conditions, in its order.
checks:
  - name: warehouse-totals
  - name: next-order-ids
  - name: new-order-ranges
    sql: |
      SELECT no_w_id, no_d_id FROM new_order GROUP BY no_w_id, no_d_id HAVING MAX(no_o_id) - MIN(no_o_id) + 1 <> COUNT(*)
  - name: district-line-counts
    sql: |
      SELECT w, d, SUM(n) AS excess FROM (
        SELECT o_w_id AS w, o_d_id AS d, SUM(o_ol_cnt) AS n FROM orders GROUP BY o_w_id, o_d_id
        UNION ALL SELECT ol_w_id, ol_d_id, -COUNT(*) FROM order_line GROUP BY ol_w_id, ol_d_id) counts
      GROUP BY w, d HAVING SUM(n) <> 0
  - name: undelivered-orders
    sql: |
      SELECT w, d, id FROM (
        SELECT o_w_id AS w, o_d_id AS d, o_id AS id FROM orders WHERE o_carrier_id IS NULL
        UNION ALL SELECT no_w_id, no_d_id, no_o_id FROM new_order) undelivered
      GROUP BY w, d, id HAVING COUNT(*) <> 2
  - name: order-line-counts
    sql: |
      SELECT w, d, id, SUM(n) AS excess FROM (
        SELECT o_w_id AS w, o_d_id AS d, o_id AS id, o_ol_cnt AS n FROM orders
        UNION ALL SELECT ol_w_id, ol_d_id, ol_o_id, -COUNT(*) FROM order_line GROUP BY ol_w_id, ol_d_id, ol_o_id) counts
      GROUP BY w, d, id HAVING SUM(n) <> 0
  - name: undelivered-lines
    sql: |
      SELECT ol_w_id, ol_d_id, ol_o_id, ol_number FROM order_line
      JOIN orders ON o_w_id = ol_w_id AND o_d_id = ol_d_id AND o_id = ol_o_id
      WHERE (ol_delivery_d IS NULL AND o_carrier_id IS NOT NULL) OR (ol_delivery_d IS NOT NULL AND o_carrier_id IS NULL)
  - name: warehouse-payments
    sql: |
      SELECT w, SUM(amount) AS excess FROM (
        SELECT w_id AS w, w_ytd AS amount FROM warehouse
        UNION ALL SELECT h_w_id, -SUM(h_amount) FROM history GROUP BY h_w_id) amounts
      GROUP BY w HAVING SUM(amount) <> 0
  - name: district-payments
    sql: |
      SELECT w, d, SUM(amount) AS excess FROM (
        SELECT d_w_id AS w, d_id AS d, d_ytd AS amount FROM district
        UNION ALL SELECT h_w_id, h_d_id, -SUM(h_amount) FROM history GROUP BY h_w_id, h_d_id) amounts
      GROUP BY w, d HAVING SUM(amount) <> 0
  - name: customer-balances
    sql: |
      SELECT w, d, id, SUM(amount) AS excess FROM (
        SELECT c_w_id AS w, c_d_id AS d, c_id AS id, c_balance AS amount FROM customer
        UNION ALL SELECT h_c_w_id, h_c_d_id, h_c_id, h_amount FROM history
        UNION ALL SELECT o_w_id, o_d_id, o_c_id, -ol_amount FROM order_line
          JOIN orders ON o_w_id = ol_w_id AND o_d_id = ol_d_id AND o_id = ol_o_id
          WHERE ol_delivery_d IS NOT NULL AND ol_amount <> 0) amounts
      GROUP BY w, d, id HAVING SUM(amount) <> 0
  # As it is specified, this one holds only before the first delivery, so deliveries are added to it.
  - name: delivered-order-counts
    sql: |
      SELECT w, d, SUM(n) - :delivered AS excess FROM (
        SELECT o_w_id AS w, o_d_id AS d, COUNT(*) AS n FROM orders GROUP BY o_w_id, o_d_id
        UNION ALL SELECT no_w_id, no_d_id, -COUNT(*) FROM new_order GROUP BY no_w_id, no_d_id
        UNION ALL SELECT c_w_id, c_d_id, -SUM(c_delivery_cnt) FROM customer GROUP BY c_w_id, c_d_id) counts
      GROUP BY w, d HAVING SUM(n) <> :delivered
  - name: customer-totals
    sql: |
      SELECT w, d, id, SUM(amount) AS excess FROM (
        SELECT c_w_id AS w, c_d_id AS d, c_id AS id, c_balance + c_ytd_payment AS amount FROM customer
        UNION ALL SELECT o_w_id, o_d_id, o_c_id, -ol_amount FROM order_line
          JOIN orders ON o_w_id = ol_w_id AND o_d_id = ol_d_id AND o_id = ol_o_id
          WHERE ol_delivery_d IS NOT NULL AND ol_amount <> 0) amounts
      GROUP BY w, d, id HAVING SUM(amount) <> 0
  - {name: warehouse-totals, every: 200ms, on: target, when: "${check_target}"}
  - {name: next-order-ids, every: 200ms, on: target, when: "${check_target}"}

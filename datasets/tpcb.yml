# TPC-B on pgbench's tables, for one database or several that replicate to each other. The scale is the number of branches.
schema: tpcb
duration: 1m
preloadBatchSize: 100000
buildKeys: after
variables:
  remote_account: 15      # percent of transactions with an account from another node's branch
  remote_teller: 0        # percent with both teller and account from there
  history_key: true
  filler: true
  fillfactor: 100
  delta_apply: true
requires:
  "scale >= node and int(scale) = scale": Each node needs a branch. Give a whole --scale of at least --nodes.
  "remote_account + remote_teller <= 100": remote_account and remote_teller add up to more than 100. Lower them.
tables:
  - {name: pgbench_branches, preload: "${scale}"}
  - {name: pgbench_tellers, preload: "${10 * scale}"}
  - {name: pgbench_accounts, preload: "${100000 * scale}"}
  - {name: pgbench_history, when: "${history_key}"}
  - {name: pgbench_history_keyless, when: "${case when history_key then false else true end}"}
afterInit: after-init
afterPreload: after-preload
scripts:
  - {name: local, file: transfer, weight: "${100 - remote_account - remote_teller}", variables: {away: 0}}
  - {name: remote-account, file: transfer, weight: "${remote_account}", variables: {away: 1}}
  - {name: remote-teller-and-account, file: transfer, weight: "${remote_teller}", variables: {away: 2}}
checks:
  - name: branch-balances
    sql: |
      SELECT b.bid, b.bbalance, h.total FROM pgbench_branches b
      LEFT JOIN (SELECT bid, SUM(delta) AS total FROM pgbench_history GROUP BY bid) h ON h.bid = b.bid
      WHERE b.bbalance <> COALESCE(h.total, 0)
  - name: teller-balances
    sql: |
      SELECT t.tid, t.tbalance, h.total FROM pgbench_tellers t
      LEFT JOIN (SELECT tid, SUM(delta) AS total FROM pgbench_history GROUP BY tid) h ON h.tid = t.tid
      WHERE t.tbalance <> COALESCE(h.total, 0)
  - name: account-balances
    sql: |
      SELECT aid, SUM(amount) AS excess FROM (
        SELECT aid, abalance AS amount FROM pgbench_accounts WHERE abalance <> 0
        UNION ALL SELECT aid, -delta FROM pgbench_history) moves
      GROUP BY aid HAVING SUM(amount) <> 0
  - name: equal-totals
    every: 100ms
    on: target
    when: "${check_target}"
    sql: |
      SELECT b.bid, b.bbalance, t.total FROM pgbench_branches b
      LEFT JOIN (SELECT bid, SUM(tbalance) AS total FROM pgbench_tellers GROUP BY bid) t ON t.bid = b.bid
      WHERE b.bbalance <> COALESCE(t.total, 0)

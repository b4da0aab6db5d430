-- Node n of N is home to branches n, n + N, n + 2N and so on.
\set homes (:scale - :node) / :nodes + 1
\set bid random(0, :homes - 1) * :nodes + :node

-- Another branch: of another node if there is one, and else any other.
\if :away = 0 or :scale = 1
  \set other :bid
\elif :homes = :scale
  \set other (:bid + random(0, :scale - 2)) % :scale + 1
\else
  \set nth random(0, :scale - :homes - 1)
  \set place :nth % (:nodes - 1) + 1
  \set other :nth / (:nodes - 1) * :nodes + :place + case when :place >= :node then 1 else 0 end
\endif

\set tid (case when :away = 2 then :other else :bid end - 1) * 10 + random(1, 10)
\set aid (:other - 1) * 100000 + random(1, 100000)
\set delta random(-5000, 5000)

BEGIN;
\if :filler
  \set note generate('RandomString,20')
  UPDATE pgbench_accounts SET abalance = abalance + :delta, filler = :note WHERE aid = :aid;
  SELECT abalance FROM pgbench_accounts WHERE aid = :aid;
  UPDATE pgbench_tellers SET tbalance = tbalance + :delta, filler = :note WHERE tid = :tid;
  UPDATE pgbench_branches SET bbalance = bbalance + :delta, filler = :note WHERE bid = :bid;
\else
  UPDATE pgbench_accounts SET abalance = abalance + :delta WHERE aid = :aid;
  SELECT abalance FROM pgbench_accounts WHERE aid = :aid;
  UPDATE pgbench_tellers SET tbalance = tbalance + :delta WHERE tid = :tid;
  UPDATE pgbench_branches SET bbalance = bbalance + :delta WHERE bid = :bid;
\endif
\if :history_key
  \set hid unique_id()
  INSERT INTO pgbench_history (hid, tid, bid, aid, delta, mtime) VALUES (:hid, :tid, :bid, :aid, :delta, CURRENT_TIMESTAMP);
\else
  INSERT INTO pgbench_history (tid, bid, aid, delta, mtime) VALUES (:tid, :bid, :aid, :delta, CURRENT_TIMESTAMP);
\endif
COMMIT;

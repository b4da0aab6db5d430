ALTER TABLE pgbench_accounts SET (fillfactor = :fillfactor);
ALTER TABLE pgbench_tellers SET (fillfactor = :fillfactor);
ALTER TABLE pgbench_branches SET (fillfactor = :fillfactor);

-- Spock then replicates a balance as the amount by which it changed, so that no concurrent update is lost.
SELECT count(*) AS spock FROM pg_extension WHERE extname = 'spock' \gset
\if :delta_apply and :spock > 0
  ALTER TABLE pgbench_accounts ALTER abalance SET (log_old_value = true, delta_apply_function = spock.delta_apply);
  ALTER TABLE pgbench_tellers ALTER tbalance SET (log_old_value = true, delta_apply_function = spock.delta_apply);
  ALTER TABLE pgbench_branches ALTER bbalance SET (log_old_value = true, delta_apply_function = spock.delta_apply);
\endif

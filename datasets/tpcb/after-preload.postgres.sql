ANALYZE pgbench_branches, pgbench_tellers, pgbench_accounts;

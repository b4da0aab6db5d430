# The cases that time loads, as whole processes.
# shellcheck shell=bash disable=SC2154 # scripts/bench.sh sets the variables.

# Arguments: the case, the tool and its command, which is timed as a whole.
measure_preload() {
  run_quietly "${dbloadgen[@]}" --force cleanup
  run_sql "CREATE SCHEMA IF NOT EXISTS sbtest"
  settle_server
  measure_time "$@"
  [[ $(run_sql "SELECT COUNT(*) FROM sbtest.sbtest1") == "$rows" ]]
  run_quietly "${dbloadgen[@]}" --force cleanup
}

bench_preload() {
  measure_preload "$server, preload" dbloadgen "${dbloadgen[@]}" reset
  if [[ $server == mysql ]]; then
    run_sql "SET GLOBAL local_infile = ON"
    measure_preload "$server, preload" dbloadgen+local_infile "${dbloadgen[@]}" reset
    run_sql "SET GLOBAL local_infile = OFF"
  fi
  measure_preload "$server, preload" sysbench "${sysbench[@]}" prepare
}

bench_tpcb_load() {
  run_sql "CREATE SCHEMA tpcb" && settle_server
  measure_time "postgres, TPC-B scale 50" dbloadgen ./dbloadgen.sh "${login[@]}" reset --workload-config tpcb --scale 50
  run_sql "DROP SCHEMA tpcb CASCADE; CREATE SCHEMA tpcb" && settle_server
  measure_time "postgres, TPC-B scale 50" pgbench env PGOPTIONS='-c search_path=tpcb' pgbench -iq -s 50
  run_sql "DROP SCHEMA tpcb CASCADE"
}

# The peer is psql, with the same rows in ready files, the same definitions, and the same steps after the load.
bench_tpch_load() {
  local table name="postgres, TPC-H scale 1" tool=(./dbloadgen.sh "${login[@]}" --workload-config tpch)
  local psql=(env PGOPTIONS='-c search_path=tpch' psql -Xq -v ON_ERROR_STOP=1)
  settle_server
  measure_time "$name" dbloadgen "${tool[@]}" reset
  pg_dump -n tpch --section=pre-data >"$work/pre-data.sql"
  pg_dump -n tpch --section=post-data | sed '/Type: FK CONSTRAINT/,$d' >"$work/indexes.sql"
  grep ALTER datasets/tpch/foreign-keys.sql >"$work/foreign-keys.sql"
  for table in region nation supplier customer part partsupp orders lineitem; do
    "${psql[@]}" -c "\\copy $table TO $work/$table"
    printf '%s\n' "\\copy tpch.$table FROM $work/$table" >>"$work/pre-data.sql"
  done
  run_quietly "${tool[@]}" cleanup
  settle_server
  measure_time "$name" psql "${psql[@]}" -f "$work/pre-data.sql" -f "$work/indexes.sql" -c 'SET search_path = tpch' \
    -f datasets/tpch/statistics.postgres.sql -f "$work/foreign-keys.sql"
  run_quietly "${tool[@]}" cleanup
}

# A CSV file with numbers, text, dates and timestamps. The peer copies it into the same table, with its primary key.
bench_data_file() {
  local name='postgres, data file' tool=(./dbloadgen.sh "${login[@]}" --workload-config "$work/customers.yml")
  if [[ ! -d $work/customers ]]; then
    cp -R bench/customers* "$work"
    run_sql "COPY (SELECT id, initcap(left(md5(id::text), 12)) AS name, md5((-id)::text) || '@example.com' AS email,
      round(random()::numeric * 9999, 2) AS balance, date '1970-01-01' + id % 10000 AS born,
      timestamp '2024-01-01' + id * interval '7 s' AS last_seen, id % 2 = 0 AS active
      FROM generate_series(1, 2 * $rows) id) TO STDOUT CSV HEADER" >"$work/customers/customer.csv"
  fi
  settle_server
  measure_time "$name" dbloadgen "${tool[@]}" reset
  run_sql 'TRUNCATE customers.customer' && settle_server
  measure_time "$name" psql psql -Xqc "\\copy customers.customer FROM $work/customers/customer.csv CSV HEADER"
  run_quietly "${tool[@]}" cleanup
}

# The cases that time verify.
# shellcheck shell=bash disable=SC2154 # scripts/bench.sh sets the variables.

# Prints the bytes that loopback has carried.
count_bytes() {
  cat /sys/class/net/lo/statistics/rx_bytes
}

# Arguments: the case, the tool and its command. Records its time and its traffic. verify exits with 3 on a difference.
measure_comparison() {
  local name=$1 tool=$2 start=$EPOCHREALTIME bytes
  shift 2
  bytes=$(count_bytes)
  "$@" >"$work/log" 2>&1 || (($? == 3)) || { cat "$work/log" >&2 && exit 1; }
  record_result "$name (s)" "$tool" "$EPOCHREALTIME - $start"
  record_result "$name (MB)" "$tool" "($(count_bytes) - $bytes) / 1e6"
}

copy_both() {
  printf '%s\n' postgres other | xargs -P 2 -I @ psql -Xq -o /dev/null -c 'COPY sbtest1 TO STDOUT' @
}

# Two databases of one server: equal, with 100 scattered differences, and with all rows different.
bench_postgres_verify() {
  local state uri="postgres://dbloadgen@127.0.0.1:$PGPORT"
  run_quietly "${dbloadgen[@]}" --set tables.sbtest1.preload="$verify_rows" reset
  settle_server
  run_sql 'CREATE DATABASE other TEMPLATE postgres STRATEGY FILE_COPY'
  for state in equal '100 differences' 'all different'; do
    case $state in
      1*) PGDATABASE=other run_sql "UPDATE sbtest1 SET k = -k - 1 WHERE id IN (SELECT generate_series(1, $verify_rows, $verify_rows / 100))" ;;
      all*) PGDATABASE=other run_sql 'ALTER TABLE sbtest1 DROP k, ADD k integer DEFAULT -1' ;;
    esac
    # This uses up the rounds of the main loop, so that the tables are loaded only once.
    for ((round = 0; round < rounds; round++)); do
      measure_comparison "$server, verify, $state" dbloadgen "${verify[@]}" --target-connection "${login[-1]/\/postgres?//other?}&user=dbloadgen&password=dbloadgen"
      [[ $state != all* ]] || continue
      measure_comparison "$server, verify, $state" 'two COPYs' copy_both
      # pgcopydb has this command from version 0.13 on.
      if [[ $state == equal ]] && pgcopydb help 2>&1 | grep compare >/dev/null; then
        measure_comparison "$server, verify, $state" pgcopydb pgcopydb compare data --dir "$work/pgcopydb$round" \
          --source "$uri/postgres" --target "$uri/other"
      fi
    done
  done
  run_sql 'DROP DATABASE other'
}

# Two equal schemas of one server. pt-table-checksum reads both, as a source and its replica would.
bench_mysql_verify() {
  local schema
  for schema in sbtest other; do
    run_quietly "${dbloadgen[@]}" --seed 1 --set schema=$schema --set tables.sbtest1.preload="$verify_rows" reset
  done
  for ((round = 0; round < rounds; round++)); do
    measure_comparison "$server, verify, equal" dbloadgen "${verify[@]}" --target-schema other --target-connection "${login[-1]}&user=dbloadgen&password=dbloadgen"
    measure_comparison "$server, verify, equal" pt-table-checksum xargs -P 2 -a <(printf '%s\n' sbtest other) -I @ pt-table-checksum \
      --no-version-check --recursion-method=none --no-check-binlog-format --replicate checksums_@.checksums --databases @ \
      h=127.0.0.1,P=25452,u=dbloadgen,p=dbloadgen
  done
  run_sql 'DROP SCHEMA other'
}

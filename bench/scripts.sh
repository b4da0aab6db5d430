# The cases that run scripts.
# shellcheck shell=bash disable=SC2154 # scripts/bench.sh sets the variables.

# Arguments: the case, the tool and its command. Records transactions a second after the warm-up, by the tool's own count.
measure_script() {
  local name=$1 tool=$2
  shift 2
  run_quietly env PGOPTIONS="$PGOPTIONS -c search_path=tpcb" pgbench -iq -s 10
  settle_server
  PGOPTIONS="$PGOPTIONS -c search_path=tpcb" run_quietly "$@"
  record_result "$name (transactions/s)" "$tool" "$(awk -v warmup="$warmup" -v seconds="$seconds" '
    $1 == "progress:" && $2 > warmup + 0.5 { sum += $4; count++ }
    $1 == "Run" { sub(/.*\(/, ""); gsub(/,/, ""); sum = $1; count = 1 }
    END { print sum / count }' "$work/log")"
}

# Arguments: one of pgbench's own scripts, which both tools run, and the number of clients. pgbench pipelines the transaction.
bench_script() {
  local name="postgres, $1, $2 clients" pgbench=(pgbench -n -M prepared -c "$2" -j 2 -P 1 -T $((warmup + seconds)))
  run_sql "CREATE SCHEMA IF NOT EXISTS tpcb"
  pgbench --show-script="$1" 2>"$work/$1.sql"
  measure_script "$name" dbloadgen ./dbloadgen.sh "${login[@]}" run --script "$work/$1.sql" --set schema=tpcb --scale 10 \
    --workers "$2" --set warmup="${warmup}s" --duration $((warmup + seconds))s
  sed 's/^BEGIN;/\\startpipeline\n&/; s/^END;/&\n\\endpipeline/' "$work/$1.sql" >"$work/pipelined.sql"
  measure_script "$name" pgbench "${pgbench[@]}" -s 10 -f "$work/pipelined.sql"
  run_sql "DROP SCHEMA tpcb CASCADE"
}

# 5,000 rows that each sleep 200 ms, with a connection to embedded H2 for every worker.
bench_sleepers() {
  local workers name
  printf '%s\n' '\sleep 200 ms' >"$work/sleep.sql"
  { echo host && seq 5000; } >"$work/hosts.csv"
  for workers in 100 500 1000 5000; do
    name="5,000 sleeps, $workers workers (s)"
    run_quietly ./dbloadgen.sh run --script "$work/sleep.sql" --parameters "$work/hosts.csv" --route-by host --workers $workers --json -
    record_result "$name" dbloadgen "$(sed -n 's/^    "seconds" : \(.*\),/\1/p' "$work/log")"
    record_result "$name" ideal "1000 / $workers"
  done
}

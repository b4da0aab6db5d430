#!/usr/bin/env bash
# Runs DbLoadgen, pgbench and sysbench in turn on the same work, on throwaway servers, and prints medians and ratios.
#
#   scripts/bench.sh [CASE]...    default: all
#
# The cases are listed at the end of this file, and defined in bench/. BENCHBASE_HOME adds BenchBase to TPC-C.
# ROUNDS (5), WARMUP_SECONDS (6), RUN_SECONDS (6), ROWS (1000000) and VERIFY_ROWS (10000000) set the size.
# docs/performance.md explains the method.
set -euo pipefail
cd "$(dirname "$0")/.."

rounds=${ROUNDS:-5}
warmup=${WARMUP_SECONDS:-6}
seconds=${RUN_SECONDS:-6}
run_seconds=$((warmup + seconds + 1))
rows=${ROWS:-1000000}
verify_rows=${VERIFY_ROWS:-10000000}
work=$(mktemp -d)
export DBLOADGEN_SERVERS=$work/servers DBLOADGEN_BASE_PORT=25450
export PGHOST=127.0.0.1 PGPORT=25451 PGUSER=dbloadgen PGPASSWORD=dbloadgen PGDATABASE=postgres PGSSLMODE=disable MYSQL_PWD=dbloadgen
export PGOPTIONS='-c search_path=sbtest -c client_min_messages=warning'
PATH=${POSTGRES_HOME:-/opt/postgresql}/bin:$PATH
trap '[[ -z ${proxy_pid:-} ]] || kill "$proxy_pid"; scripts/servers.sh stop; rm -rf "$work"' EXIT
chmod 755 "$work"

run_sql() {
  if [[ $server == postgres ]]; then
    psql -XAtq -c "$1"
  else
    "${MYSQL_HOME:-/opt/mysql}/bin/mysql" --no-defaults -h 127.0.0.1 -P 25452 -u dbloadgen -Ne "$1"
  fi
}

# Makes the named server the only one running, and sets each tool's command line for it.
use_server() {
  [[ ${server:-} == "$1" ]] || scripts/servers.sh stop
  server=$1
  scripts/servers.sh start "$server" >/dev/null
  login=(--user dbloadgen --password dbloadgen)
  sysbench=(sysbench oltp_write_only --threads=2 --table_size="$rows" --rand-type=uniform --create_secondary=off)
  if [[ $server == postgres ]]; then
    login+=(--url "jdbc:postgresql://127.0.0.1:$PGPORT/postgres?sslmode=disable")
    sysbench+=(--db-driver=pgsql --pgsql-user=dbloadgen --pgsql-password=dbloadgen)
    sysbench+=(--pgsql-{host=127.0.0.1,port="$PGPORT",db=postgres})
  else
    login+=(--url 'jdbc:mysql://127.0.0.1:25452/?sslMode=DISABLED&allowPublicKeyRetrieval=true')
    sysbench+=(--db-driver=mysql --mysql-user=dbloadgen --mysql-password=dbloadgen)
    sysbench+=(--mysql-{host=127.0.0.1,port=25452,db=sbtest})
  fi
  dbloadgen=(./dbloadgen.sh "${login[@]}" --workload-config bench/sbtest.yml --set tables.sbtest1.preload="$rows")
  verify=(env JAVA_OPTS=-Xmx256m ./dbloadgen.sh verify "${login[@]}" --schema sbtest)
}

run_quietly() {
  "$@" >"$work/log" 2>&1 || { cat "$work/log" >&2 && exit 1; }
}

# Leaves nothing for the server to do in the background.
settle_server() {
  if [[ $server == postgres ]]; then run_sql "VACUUM ANALYZE" && run_sql CHECKPOINT; else run_sql "RESET BINARY LOGS AND GTIDS"; fi
}

# Arguments: the case, the tool and an arithmetic expression.
record_result() {
  awk -v OFS='\t' -v work="$1" -v tool="$2" "BEGIN { print work, tool, $3 }" | tee -a "$work/results" >&2
}

# Arguments: the case, the tool and its command, which is timed as a whole.
measure_time() {
  local name=$1 tool=$2 start=$EPOCHREALTIME
  shift 2
  run_quietly "$@"
  record_result "$name (s)" "$tool" "$EPOCHREALTIME - $start"
}

source bench/changes.sh
source bench/loads.sh
source bench/scripts.sh
source bench/tpcc.sh
source bench/verify.sh

# The first command of a new build makes the start-up cache in the background, which must not overlap a measurement.
./dbloadgen.sh --version >&2
sleep 2
for _ in {1..60}; do
  compgen -G "${DBLOADGEN_CACHE:-${XDG_CACHE_HOME:-$HOME/.cache}/dbloadgen}/*.lock" >/dev/null || break
  sleep 1
done

all_cases=(startup postgres{100,4,_delay,_variants,_many_tables,_preload,_data_file,_verify,_tpcb_load,_tpch_load,_tpcc}
  postgres_pgbench mysql{100,_preload,_verify,_tpcc} idle_driver sleepers)
(($# > 0)) || set -- "${all_cases[@]}"
for name in "$@"; do
  [[ " ${all_cases[*]} " == *" $name "* ]] || { echo "The cases are: ${all_cases[*]}" >&2 && exit 2; }
done
for name in "$@"; do
  for ((round = 0; round < rounds; round++)); do
    [[ ! $name =~ ^(postgres|mysql) ]] || use_server "${BASH_REMATCH[1]}"
    case $name in
      startup) measure_time validate dbloadgen ./dbloadgen.sh validate --workload-config bench/sbtest.yml ;;
      *[0-9]) bench_changes "${name//[a-z]/}" ;;
      *_pgbench) bench_script tpcb-like 2; bench_script tpcb-like 8; bench_script select-only 2 ;;
      *_verify | idle_driver | sleepers) "bench_$name" ;;
      *) "bench_${name#*_}" ;;
    esac
  done
done

echo
sort -t $'\t' -k1,1 -k2,2 -k3,3g "$work/results" | awk -F '\t' '
  { key = $1 FS $2; if (!(key in count)) keys[++all] = key; values[key, ++count[key]] = $3 }
  function median(key) { return (values[key, int((count[key] + 1) / 2)] + values[key, int(count[key] / 2) + 1]) / 2 }
  END {
    for (i = 1; i <= all; i++) {
      split(keys[i], part, FS)
      printf "%-58s %-25s %11.2f  (%.5g to %.5g)", part[1], part[2], median(keys[i]), values[keys[i], 1], values[keys[i], count[keys[i]]]
      for (j = 1; j <= all; j++) {
        split(keys[j], own, FS)
        if (own[1] == part[1] && own[2] ~ /^dbloadgen/ && part[2] !~ /^dbloadgen/) {
          ratio = median(keys[j]) / median(keys[i])
          printf "  %s %.2fx", own[2], (part[1] ~ /\/(s|min)\)/ ? ratio : 1 / ratio)
        }
      }
      print ""
    }
  }'

# The cases that run generated changes.
# shellcheck shell=bash disable=SC2154 # scripts/bench.sh sets the variables.

count_changes() {
  if [[ $server == postgres ]]; then
    sleep 0.5 # A session's counts are published as it ends.
    run_sql "SELECT sum(n_tup_ins + n_tup_upd + n_tup_del) FROM pg_stat_user_tables WHERE schemaname = 'sbtest'"
  else
    # Innodb_rows_inserted would include the rows of the server's internal temporary tables.
    run_sql "SELECT COALESCE(SUM(count_insert), 0) + (SELECT SUM(variable_value) FROM performance_schema.global_status
      WHERE variable_name RLIKE 'Innodb_rows_(upd|del)') FROM performance_schema.table_io_waits_summary_by_table WHERE object_schema = 'sbtest'"
  fi
}

# Prints a counter that is proportional to the changes, and current while they are made.
count_progress() {
  if [[ $server == postgres ]]; then run_sql 'SELECT pg_snapshot_xmax(pg_current_snapshot())'; else count_changes; fi
}

# Prints the progress, the time and the CPU ticks of the process with the given ID.
sample_progress() {
  echo "$(count_progress) $EPOCHREALTIME $(awk '{ print $14 + $15 }' "/proc/$1/stat")"
}

# Arguments: the case, the tool and its command, which runs for run_seconds. Records the rate and the client's CPU after the
# warm-up, and the rate of the whole run.
measure_changes() {
  local name=$1 tool=$2 change_count progress first last window_changes
  shift 2
  run_quietly "${dbloadgen[@]}" reset
  settle_server
  change_count=$(count_changes) progress=$(count_progress)
  "$@" >"$work/log" 2>&1 &
  while (($(count_progress) == progress)); do kill -0 $! && sleep 0.1; done
  sleep "$warmup"
  read -ra first <<<"$(sample_progress $!)"
  sleep "$seconds"
  read -ra last <<<"$(sample_progress $!)"
  wait $! || { cat "$work/log" >&2 && exit 1; }
  change_count=$(($(count_changes) - change_count))
  window_changes="($change_count * (${last[0]} - ${first[0]}) / ($(count_progress) - $progress))"
  record_result "$name (changes/s)" "$tool" "$window_changes / (${last[1]} - ${first[1]})"
  record_result "$name, with warm-up (changes/s)" "$tool" "$change_count / $run_seconds"
  [[ $tool == *limit ]] ||
    record_result "$name (client us/change)" "$tool" "(${last[2]} - ${first[2]}) * 1e6 / $(getconf CLK_TCK) / $window_changes"
}

# Arguments: the case, the changes in a transaction, and further options.
measure_dbloadgen() {
  measure_changes "$1" "${tool_name:-dbloadgen}" "${dbloadgen[@]}" run --duration "${run_seconds}s" --set workerBatchSize="$2" "${@:3}"
}

# Arguments: the case, the changes in a transaction, and further options. The transaction is pipelined, and each client keeps to its
# own keys. The server repeats 17 random digits, which is less work than the other tools do.
measure_pgbench() {
  local i c='repeat(:digits::text, 7)'
  {
    printf '%s\n' '\startpipeline' '\set digits random(10000000000000000, 99999999999999999)'
    for ((i = 0; i < $2 * 3 / 4; i++)); do
      printf '%s\n' "\\set id 2 * random(0, $rows / 2 - 1) + :client_id + 1"
      if ((i % 3 < 2)); then
        echo "UPDATE sbtest1 SET c = $c WHERE id = :id;"
      else
        echo "DELETE FROM sbtest1 WHERE id = :id;"
        echo "INSERT INTO sbtest1 VALUES (:id, :id, $c, left($c, 59));"
      fi
    done
    printf '%s\n' '\endpipeline'
  } >"$work/script.sql"
  measure_changes "$1" pgbench pgbench -n -M prepared -c 2 -j 2 -T "$run_seconds" -f "$work/script.sql" "${@:3}"
}

# Argument: the changes in a transaction.
call_procedures() {
  seq 2 | xargs -P 2 -I @ psql -Xqc "CALL public.run_changes(@, $rows, $1, $run_seconds)"
}

# Argument: the changes in a transaction.
bench_changes() {
  local name="$server, $1 a commit"
  measure_dbloadgen "$name" "$1"
  if [[ $server == postgres ]]; then
    measure_pgbench "$name" "$1"
    psql -Xq -f bench/limit.sql
    measure_changes "$name" "the server's limit" call_procedures "$1"
  fi
  measure_changes "$name" sysbench "${sysbench[@]}" --time="$run_seconds" --index_updates=0 --non_index_updates=$(($1 / 2)) \
    --delete_inserts=$(($1 / 4)) run
}

# Both tools connect through a proxy that delays each reply by 1 ms.
bench_delay() {
  local name='postgres, 4 a commit, 1 ms away' proxy_port=$((PGPORT + 8))
  "${JAVA_HOME:+$JAVA_HOME/bin/}java" -XX:TieredStopAtLevel=1 bench/DelayProxy.java "$proxy_port" "$PGPORT" &
  proxy_pid=$!
  until pg_isready -qp "$proxy_port"; do kill -0 "$proxy_pid" && sleep 0.2; done
  measure_dbloadgen "$name" 4 --url "${login[-1]/$PGPORT/$proxy_port}"
  measure_pgbench "$name" 4 -p "$proxy_port"
  kill "$proxy_pid" && proxy_pid=
}

# Arguments: the number of tables and the rows in each. Writes sbtest.yml with that many copies of its table.
write_workload() {
  local i
  mkdir -p "$work/sbtest"
  {
    sed '/^tables:/q' bench/sbtest.yml
    for ((i = 1; i <= $1; i++)); do
      cp bench/sbtest/sbtest1.yml "$work/sbtest/sbtest$i.yml"
      echo "  - {name: sbtest$i, preload: $2, updateColumns: c}"
    done
  } >"$work/sbtest.yml"
}

# What a journal costs, and what it costs to spread the same rows over 30 tables.
bench_variants() {
  local name='postgres, variants'
  tool_name='one table, no journal' measure_dbloadgen "$name" 100
  tool_name='dbloadgen+journal' measure_dbloadgen "$name" 100 --journal "$work/journal.jsonl"
  rm "$work/journal.jsonl"
  run_quietly "${dbloadgen[@]}" cleanup
  write_workload 30 $((rows / 30))
  local dbloadgen=(./dbloadgen.sh "${login[@]}" --workload-config "$work/sbtest.yml")
  tool_name='dbloadgen+30_tables' measure_dbloadgen "$name" 100
  run_quietly "${dbloadgen[@]}" cleanup
}

# Records the time until the first commit, and from there until the start of the first second with 80% of the final rate.
bench_many_tables() {
  local name='postgres, 500 tables' tool=(./dbloadgen.sh "${login[@]}" --workload-config "$work/sbtest.yml") start
  write_workload 500 1000
  run_quietly "${tool[@]}" reset
  settle_server
  start=$EPOCHREALTIME
  run_quietly "${tool[@]}" run --duration "${run_seconds}s" --interval 1s --csv "$work/intervals.csv"
  record_result "$name, outside the run (s)" dbloadgen "$EPOCHREALTIME - $start - $run_seconds"
  record_result "$name, until the full rate (s)" dbloadgen "$(awk -F , -v warmup="$warmup" '
    NR == 1 { while ($++column != "transactions") continue; next }
    { counts[n++] = $column }
    END {
      for (i = warmup; i < n; i++) sum += counts[i]
      for (i = 0; counts[i] < 0.8 * sum / (n - warmup); i++) continue
      print i
    }' "$work/intervals.csv")"
  run_quietly "${tool[@]}" cleanup
}

bench_idle_driver() {
  local url=h2:file:$work/idle
  local tool=(./dbloadgen.sh --workload-config bench/sbtest.yml --database-type h2)
  if [[ ! -f $work/idle.jar ]]; then
    jar cf "$work/idle.jar" -C common/target/test-classes dbloadgen/testing/NoOpWriteDriver.class
    run_quietly "${tool[@]}" --url "jdbc:$url" reset
  fi
  DBLOADGEN_DRIVERS=$work run_quietly taskset -c 0 "${tool[@]}" --url "jdbc:idle:$url" run --duration 5s \
    --jdbc-driver dbloadgen.testing.NoOpWriteDriver --set workerThreads=1
  record_result "idle driver, one core (changes/s)" dbloadgen "$(sed -n 's/^Run .*(\(.*\) a second)/\1/p' "$work/log" | tr -d ,)"
}

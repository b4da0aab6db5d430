# The cases that run TPC-C.
# shellcheck shell=bash disable=SC2154 # scripts/bench.sh sets the variables.

# Arguments: the case, the tool, its schema and its command. Records new orders a minute after a warm-up, by the server's count.
count_new_orders() {
  local name=$1 tool_name=$2 query="SELECT SUM(d_next_o_id) FROM $3.district" before start
  shift 3
  settle_server
  before=$(run_sql "$query")
  "$@" >"$work/log" 2>&1 &
  while [[ $(run_sql "$query") == "$before" ]]; do kill -0 $! && sleep 0.2; done
  sleep "$seconds"
  before=$(run_sql "$query") start=$EPOCHREALTIME
  sleep "$seconds"
  record_result "$name (new orders/min)" "$tool_name" "($(run_sql "$query") - $before) * 60 / ($EPOCHREALTIME - $start)"
  wait $! || { cat "$work/log" >&2 && exit 1; }
}

# Runs BenchBase on the schema benchbase, without its foreign keys, since the workload tpcc has none.
run_benchbase() {
  local url=${login[-1]/\/\?//benchbase?}
  url+='&rewriteBatchedStatements=true&reWriteBatchedInserts=true&currentSchema=benchbase'
  unzip -p "$BENCHBASE_HOME/benchbase.jar" "benchmarks/tpcc/ddl-$server.sql" | sed 's/FOREIGN KEY.*CASCADE/CHECK (1 = 1)/' >"$work/ddl.sql"
  cat >"$work/benchbase.xml" <<EOF
<parameters>
  <type>${server^^}</type><driver>$([[ $server == mysql ]] && echo com.mysql.cj.jdbc.Driver || echo org.postgresql.Driver)</driver>
  <url>${url//&/\&amp;}</url><username>dbloadgen</username><password>dbloadgen</password>
  <isolation>TRANSACTION_READ_COMMITTED</isolation><batchsize>128</batchsize><ddlpath>$work/ddl.sql</ddlpath>
  <scalefactor>10</scalefactor><terminals>4</terminals>
  <works><work><time>$((2 * seconds + 2))</time><rate>unlimited</rate><weights>45,43,4,4,4</weights></work></works>
  <transactiontypes>$(printf '<transactiontype><name>%s</name></transactiontype>' NewOrder Payment OrderStatus Delivery StockLevel)</transactiontypes>
</parameters>
EOF
  (cd "$BENCHBASE_HOME" && java -jar benchbase.jar -b tpcc -c "$work/benchbase.xml" -d "$work/benchbase" "$@")
}

# Ten warehouses and four connections. Each tool loads once, and then they take turns.
bench_tpcc() {
  local name="$server, TPC-C" tool=(./dbloadgen.sh "${login[@]}" --workload-config tpcc --scale 10 --workers 4)
  measure_time "$name, load" dbloadgen "${tool[@]}" reset
  if [[ -n ${BENCHBASE_HOME:-} ]]; then
    run_sql 'CREATE SCHEMA benchbase' && settle_server
    measure_time "$name, load" BenchBase run_benchbase --create=true --load=true
  fi
  for ((round = 0; round < rounds; round++)); do
    count_new_orders "$name" dbloadgen tpcc "${tool[@]}" run --duration $((2 * seconds + 2))s
    [[ -z ${BENCHBASE_HOME:-} ]] || count_new_orders "$name" BenchBase benchbase run_benchbase --execute=true
  done
  scripts/servers.sh stop
}

#!/usr/bin/env bash
# Times a preload and a run on tables of many shapes, to show where DbLoadgen is slow. It uses the schema "shapes".
#
#   scripts/shapes.sh [OPTION]...    the options name a connection, as they do for dbloadgen.sh
#
# RUN_SECONDS (6) sets the length of each run.
set -euo pipefail
tool=("$(dirname "$0")/../dbloadgen.sh" "$@")
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT

id='{name: id, type: INT4, initializer: Sequence}'
rest='{name: k, type: INT4}, {name: c, type: CHAR(120), initializer: "RandomString,NUMERIC,119"},
  {name: pad, type: CHAR(60), initializer: "RandomString,NUMERIC,59"}'
types=(INT4 'VARCHAR(20)' 'NUMERIC(12,2)' DATETIME DOUBLE)
many=$(for i in {3..100}; do echo "{name: c$i, type: '${types[i % 5]}'},"; done)

# Arguments: the label, the number of tables, the rows in each, the key, the columns, and a workload setting.
shape() {
  local i options=(--dataset-dir "$work" --workload-config shapes)
  mkdir -p "$work/shapes"
  printf '%s\n' 'allTablesAllThreads: true' "${6:-}" tables: >"$work/shapes.yml"
  for ((i = 0; i < $2; i++)); do
    echo "- {name: t$i, preload: $3, updateColumns: c}" >>"$work/shapes.yml"
    printf 'keyColumns: %s\ncolumns: [%s]\n' "$4" "$5" >"$work/shapes/t$i.yml"
  done
  "${tool[@]}" "${options[@]}" end-to-end --duration "${RUN_SECONDS:-6}s" >"$work/log" 2>&1 || { cat "$work/log" && exit 1; }
  mapfile -t rates < <(sed -nE 's/^(Preload|Run) .*\((.*) a second.*/\2/p' "$work/log")
  printf '%-20s %12s rows/s %12s changes/s\n' "$1" "${rates[0]}" "${rates[1]}"
  "${tool[@]}" "${options[@]}" cleanup 2>/dev/null
}

shape plain 1 300000 id "$id, $rest"
shape 'composite key' 1 300000 'a, b, d' "{name: a, type: INT4}, {name: b, type: DATE}, {name: d, type: VARCHAR(8)}, $rest"
shape 'random text key' 1 300000 id "{name: id, type: VARCHAR(32), initializer: RandomString}, $rest"
shape '100 columns' 1 100000 id "$id, $many {name: c, type: CHAR(120)}"
shape '4 KB LOB' 1 30000 id "$id, {name: c, type: BLOB}"
shape '1 MB LOB' 1 200 id "$id, {name: c, type: BLOB, initializer: 'RandomBytes,1048576'}" 'workerBatchSize: 10'
shape '30 tables' 30 10000 id "$id, $rest"
shape 'single statements' 1 300000 id "$id, $rest" 'statementMode: single'
for workers in 1 8 64; do
  shape "$workers worker(s)" 1 300000 id "$id, $rest" "workerThreads: $workers"
done

#!/usr/bin/env bash
# Starts and stops throwaway PostgreSQL, MySQL and MariaDB servers on loopback, with their change logs on.
#
#   scripts/servers.sh start [NAME]...        postgres, postgres_distro, mysql, mariadb, pglogical, timescaledb or spock; default: all that are installed
#   scripts/servers.sh standby PORT           start postgres as a physical standby of the server on PORT
#   scripts/servers.sh shutdown|crash NAME    stop one, cleanly or not, and keep its data
#   scripts/servers.sh stop                   stop all and delete their data
#
# Each has the user dbloadgen, with the password dbloadgen. `start` prints variables for the tests to read.
# MySQL is looked for in MYSQL_HOME (default /opt/mysql), since Debian's mysqld is MariaDB. postgres is the PostgreSQL
# in POSTGRES_HOME (default /opt/postgresql) if there is one, and postgres_distro is the operating system's.
# pglogical is the latter with that extension. TIMESCALEDB_HOME and SPOCK_HOME name PostgreSQL installations that have those extensions.
# DBLOADGEN_SERVER_CACHE_MB (default 1024) sizes each server's cache and log.
set -euo pipefail

dir=${DBLOADGEN_SERVERS:-${TMPDIR:-/tmp}/dbloadgen-servers}
base_port=${DBLOADGEN_BASE_PORT:-25430}
cache_mb=${DBLOADGEN_SERVER_CACHE_MB:-1024}
server_names=(postgres postgres_distro mysql mariadb pglogical timescaledb spock)
mysql_bin=${MYSQL_HOME:-/opt/mysql}/bin
postgres_distro_bin=$(printf '%s\n' /usr/lib/postgresql/*/bin | sort -V | tail -n 1)
[[ -d $postgres_distro_bin ]] || postgres_distro_bin=$(dirname "$(command -v initdb || echo .)")
postgres_bin=${POSTGRES_HOME:-/opt/postgresql}/bin
[[ -d $postgres_bin ]] || postgres_bin=$postgres_distro_bin
PATH=$PATH:/usr/sbin

# None of the servers runs as root.
as_owner() {
  if ((EUID == 0)); then
    (cd / && setpriv --reuid=nobody --regid=nogroup --clear-groups "$@")
  else
    "$@"
  fi
}

installed() {
  case $1 in
    postgres) [[ -x $postgres_bin/initdb ]] ;;
    postgres_distro) [[ -x $postgres_distro_bin/initdb && $postgres_distro_bin != "$postgres_bin" ]] ;;
    mysql) [[ -x $mysql_bin/mysqld ]] ;;
    mariadb) command -v mariadbd >/dev/null ;;
    pglogical) [[ -f $postgres_distro_bin/../lib/pglogical.so ]] ;;
    timescaledb) [[ -n ${TIMESCALEDB_HOME:-} ]] ;;
    spock) [[ -n ${SPOCK_HOME:-} ]] ;;
    *) return 1 ;;
  esac
}

running() {
  local pid state
  pid=$(head -n 1 "$dir/$1.pid" 2>/dev/null) && state=$(ps -o stat= -o args= -p "$pid") && [[ $state == [^Z]*"$dir/$1"* ]]
}

# Arguments: the name and the port.
configure_postgres() {
  cat >>"$dir/$1/postgresql.conf" <<EOF
listen_addresses = '127.0.0.1'
port = $2
unix_socket_directories = ''
external_pid_file = '$dir/$1.pid'
wal_level = logical
shared_buffers = ${cache_mb}MB
max_wal_size = $((8 * cache_mb))MB
EOF
}

# Arguments: the name, the port, the directory of the programs, and further lines of configuration.
start_postgres_family() {
  local name=$1 port=$2 bin=$3
  if [[ ! -d $dir/$name ]]; then
    as_owner "$bin/initdb" -D "$dir/$name" -U dbloadgen --pwfile="$dir/password" -A scram-sha-256 \
      -E UTF8 --locale=C --no-sync >"$dir/$name.log"
    configure_postgres "$name" "$port"
    printf '%s\n' "${@:4}" >>"$dir/$name/postgresql.conf"
  fi
  running "$name" || as_owner "$bin/pg_ctl" -D "$dir/$name" -l "$dir/$name/log" -w start >>"$dir/$name.log"
  echo "export DBLOADGEN_TEST_${name^^}=jdbc:postgresql://127.0.0.1:$port/postgres"
}

start_postgres() {
  start_postgres_family postgres $((base_port + 1)) "$postgres_bin"
}

start_postgres_distro() {
  start_postgres_family postgres_distro $((base_port + 4)) "$postgres_distro_bin"
}

# Arguments: the extension, the port and the directory of the programs. Each database of the server can be a replication node.
start_with_extension() {
  local plugins=
  # Recent minor releases load only the listed output plugins.
  [[ $("$3/postgres" --describe-config) != *output_plugin_libraries* ]] || plugins="output_plugin_libraries = 'pgoutput, $1_output'"
  start_postgres_family "$@" "$plugins" "shared_preload_libraries = '$1'" 'track_commit_timestamp = on' 'max_worker_processes = 32' \
    'max_replication_slots = 32' 'max_wal_senders = 32' 'timescaledb.telemetry_level = off'
}

start_pglogical() {
  start_with_extension pglogical $((base_port + 5)) "$postgres_distro_bin"
}

start_timescaledb() {
  start_with_extension timescaledb $((base_port + 6)) "$TIMESCALEDB_HOME/bin"
}

start_spock() {
  start_with_extension spock $((base_port + 7)) "$SPOCK_HOME/bin"
}

# Arguments: the name, the port, the server program, the binary log reader, and the server's own options.
start_mysql_family() {
  local name=$1 port=$2 server=$3 reader=$4
  shift 4
  if ! running "$name"; then
    as_owner "$server" --no-defaults --datadir="$dir/$name" --pid-file="$dir/$name.pid" --socket="$dir/$name.sock" \
      --bind-address=127.0.0.1 --port="$port" --init-file="$dir/users.sql" --server-id="$port" --log-bin=binlog \
      --binlog-format=ROW --sync-binlog=1 --innodb-buffer-pool-size="${cache_mb}M" "$@" >>"$dir/$name.log" 2>&1 </dev/null &
    # The port of a killed server stays open for a moment.
    until running "$name" && (: <"/dev/tcp/127.0.0.1/$port") 2>/dev/null; do
      kill -0 $! 2>/dev/null || { cat "$dir/$name.log" >&2 && exit 1; }
      sleep 0.2
    done
  fi
  echo "export DBLOADGEN_TEST_${name^^}=jdbc:mysql://127.0.0.1:$port/ DBLOADGEN_TEST_${name^^}_BINLOG=$reader"
}

start_mysql() {
  [[ -d $dir/mysql ]] ||
    as_owner "$mysql_bin/mysqld" --no-defaults --initialize --datadir="$dir/mysql" >"$dir/mysql.log" 2>&1
  start_mysql_family mysql $((base_port + 2)) "$mysql_bin/mysqld" "$mysql_bin/mysqlbinlog" \
    --mysqlx=OFF --innodb-redo-log-capacity="${cache_mb}M"
}

start_mariadb() {
  [[ -d $dir/mariadb ]] ||
    as_owner mariadb-install-db --no-defaults --datadir="$dir/mariadb" --skip-test-db >"$dir/mariadb.log" 2>&1
  start_mysql_family mariadb $((base_port + 3)) mariadbd "$(command -v mariadb-binlog)"
}

create_directory() {
  if [[ ! -d $dir ]]; then
    mkdir -m 700 "$dir"
    echo dbloadgen >"$dir/password"
    printf '%s\n' "CREATE USER IF NOT EXISTS dbloadgen IDENTIFIED BY 'dbloadgen';" \
      "GRANT ALL ON *.* TO dbloadgen WITH GRANT OPTION;" >"$dir/users.sql"
    ((EUID != 0)) || chown -R nobody "$dir"
  fi
}

# Argument: the port of the primary.
start_standby() {
  create_directory
  as_owner "$postgres_bin/pg_basebackup" -D "$dir/postgres" --write-recovery-conf --checkpoint=fast --no-sync \
    -d "host=127.0.0.1 port=$1 user=dbloadgen password=dbloadgen"
  configure_postgres postgres $((base_port + 1))
  start_postgres
}

start() {
  create_directory
  for name in "$@"; do
    installed "$name" || { echo "$name is not installed." >&2 && exit 1; }
    "start_$name"
  done
  if (($# == 0)); then
    for name in "${server_names[@]}"; do
      if installed "$name"; then "start_$name"; else echo "Skipping $name, which is not installed." >&2; fi
    done
  fi
  echo "export DBLOADGEN_SERVERS='$dir' DBLOADGEN_BASE_PORT=$base_port"
}

# Arguments: the server, the signal if it is PostgreSQL, and the signal if it is not.
halt() {
  if running "$1"; then
    kill "-$([[ $1 == mysql || $1 == mariadb ]] && echo "$3" || echo "$2")" "$(head -n 1 "$dir/$1.pid")"
    while running "$1"; do sleep 0.1; done
  fi
}

stop() {
  [[ -f $dir/users.sql ]] || return 0
  for name in "${server_names[@]}"; do halt "$name" QUIT KILL; done
  rm -rf "$dir"
}

case ${1:-} in
  start) start "${@:2}" ;;
  standby) start_standby "$2" ;;
  shutdown) halt "$2" INT TERM ;;
  crash) halt "$2" QUIT KILL ;;
  stop) stop ;;
  *) sed -n '2,13s/^# \{0,1\}//p' "$0" >&2 && exit 2 ;;
esac

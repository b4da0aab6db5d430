#!/bin/sh
# Copies the source the first time, and then follows it. Its slot keeps the log that it has yet to get.
set -eu
if [ ! -s "$PGDATA/PG_VERSION" ]; then
  psql -Xq -d "$SOURCE dbname=postgres" -c "SELECT pg_drop_replication_slot(slot_name) FROM pg_replication_slots WHERE slot_name = 'replica'"
  pg_basebackup -d "$SOURCE" -D "$PGDATA" --write-recovery-conf --create-slot --slot replica --checkpoint fast
  chmod 700 "$PGDATA"
fi
exec postgres -c hot_standby_feedback=on "$@"

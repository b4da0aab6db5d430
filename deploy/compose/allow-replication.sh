#!/bin/sh
# The image lets other containers log in, but not replicate.
echo 'host replication dbloadgen all scram-sha-256' >>"$PGDATA/pg_hba.conf"

# The work that `make bench` gives every tool. The table is sysbench's, so that all three can run on it.
schema: sbtest
workerThreads: 2
preloadThreads: 2
allTablesAllThreads: true
operationPct: {insert: 25, update: 50, delete: 25}
tables:
  - name: sbtest1
    preload: 1000000
    updateColumns: c

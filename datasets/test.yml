# Three small tables about an invented league, changed at a gentle pace for ten seconds.
dataset: test
schema: myschema
duration: 10s
workerThreads: 2
preloadThreads: 2
preloadBatchSize: 10
workerBatchSize: 5
workerBatchSleep: 50
workerThreadSleep: 0
allTablesAllThreads: true
operationPct:
  insert: 25
  update: 50
  delete: 25
tables:
  - name: table1
    preload: data
    updateColumns: G, W, L
  - name: table2
    preload: data
    updateColumns: active, NAassoc
  - name: table3
    preload: 21
    updateColumns: active

# For each row of a parameter file, a host's lowest and highest CPU usage in each minute of a range.
schema: timeseries
workerThreads: 10
variables:
  hosts: 20
  days: ${2 * scale}
  seconds_apart: 10
buildIndexes: after
afterInit: after-init
afterPreload: after-preload
tables:
  - {name: cpu_usage, preload: "${int(hosts * days * 86400 / seconds_apart)}"}
parameters: {file: ranges.csv, routeBy: hostname}
scripts:
  - usage-by-minute

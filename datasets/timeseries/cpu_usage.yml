primaryKey: false
columns:
  # From the start of 2017.
  - {name: ts, type: TIMESTAMPTZ, initializer: "Expression,1483228800 + (:row - 1) / ${hosts} * ${seconds_apart}"}
  - {name: host, type: VARCHAR(64), initializer: "Expression,format('host_%06d', (:row - 1) % ${hosts})"}
  - {name: usage, type: DOUBLE, initializer: "RandomDecimal,4,2"}
keyColumns: host, ts
indexes:
  - host, ts

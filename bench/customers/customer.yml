columns:
  - {name: id, type: INT8}
  - {name: name, type: VARCHAR(30)}
  - {name: email, type: VARCHAR(60)}
  - {name: balance, type: "NUMERIC(10,2)"}
  - {name: born, type: DATE}
  - {name: last_seen, type: DATETIME}
  - {name: active, type: BOOLEAN}
keyColumns: id
dataFile: customer.csv

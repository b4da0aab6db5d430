# Without keyColumns, a table gets the generated key id_.
name: table3
columns:
  - {name: ticket, type: CHAR(9), nullable: false, initializer: "Pattern,^^-######"}
  - {name: soldAt, type: DATETIME, nullable: false}
  - {name: price, type: "NUMERIC(5,2)", initializer: "RandomDecimal,5,2,8,120"}
  - {name: active, type: VARCHAR(8), initializer: "LiteralArray,held,sold,used,refunded"}

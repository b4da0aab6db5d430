columns:
  - {name: id, type: uuid}
  - {name: order_id, type: bigint, nullable: false}
  - {name: method, type: varchar(10), nullable: false, initializer: "Weighted,card:70,wallet:20,transfer:10"}
  - {name: amount, type: "decimal(10,2)", nullable: false, initializer: "Normal,140,90,1,2000"}
  - {name: state, type: varchar(10), nullable: false, initializer: "Weighted,settled:90,pending:7,refunded:3"}
keyColumns: id
foreignKeys:
  - {columns: order_id, references: orders}
indexes: [order_id]

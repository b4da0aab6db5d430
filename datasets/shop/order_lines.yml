columns:
  - {name: order_id, type: bigint}
  - {name: line, type: smallint, initializer: "SignedInteger,1,100"}
  - {name: product_id, type: bigint, nullable: false}
  - {name: quantity, type: smallint, nullable: false, initializer: "Zipf,1,21,1.5"}
  - {name: unit_price, type: "decimal(8,2)", nullable: false, initializer: "Normal,45,30,1,300"}
  - {name: total, type: "decimal(10,2)", generated: '"quantity" * "unit_price"'}
keyColumns: order_id, line
foreignKeys:
  - {columns: order_id, references: orders}
  - {columns: product_id, references: products}
indexes: [product_id]

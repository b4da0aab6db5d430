columns:
  - {name: id, type: bigint, identity: true}
  - {name: sku, type: char(14), nullable: false, initializer: "Pattern,^^^^^^^-######"}
  - {name: category_id, type: int, nullable: false}
  - {name: supplier_id, type: int, nullPct: 5}
  - {name: name, type: varchar(80), nullable: false, initializer: Product}
  - {name: description, type: varchar(500), initializer: "Prose,40,400,120"}
  - {name: price, type: "decimal(8,2)", nullable: false, initializer: "Normal,45,30,1,300"}
  - {name: stock, type: int, nullable: false, initializer: "SignedInteger,0,500"}
keyColumns: id
unique: [sku]
foreignKeys:
  - {columns: category_id, references: categories}
  - {columns: supplier_id, references: suppliers}
indexes: [category_id, supplier_id]

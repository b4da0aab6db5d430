columns:
  - {name: id, type: bigint, identity: true}
  - {name: customer_id, type: bigint, nullable: false}
  - name: status
    type: varchar(10)
    nullable: false
    values: [new, paid, shipped, delivered, cancelled]
    initializer: "Weighted,new:10,paid:15,shipped:20,delivered:50,cancelled:5"
  - {name: placed_at, type: timestamp, nullable: false, initializer: "DateRange,-2y,-7d"}
  - {name: updated_at, type: timestamp, nullable: false, initializer: "DateRange,-7d,today"}
keyColumns: id
foreignKeys:
  - {columns: customer_id, references: customers}
indexes: [customer_id]

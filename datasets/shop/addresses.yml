columns:
  - {name: id, type: bigint, identity: true}
  - {name: customer_id, type: bigint, nullable: false}
  - {name: kind, type: varchar(8), nullable: false, values: [home, work, pickup], initializer: "Weighted,home:75,work:20,pickup:5"}
  - {name: street, type: varchar(80), nullable: false, initializer: StreetAddress}
  - {name: city, type: varchar(60), nullable: false, initializer: City}
  - {name: postal_code, type: varchar(12), initializer: PostalCode}
keyColumns: id
foreignKeys:
  - {columns: customer_id, references: customers}
indexes: [customer_id]

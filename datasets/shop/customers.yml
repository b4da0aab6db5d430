columns:
  - {name: id, type: bigint, identity: true}
  - {name: first_name, type: varchar(40), nullable: false, initializer: FirstName}
  - {name: last_name, type: varchar(40), nullable: false, initializer: LastName}
  - {name: email, type: varchar(100), nullable: false, initializer: Email}
  - {name: phone, type: varchar(30), initializer: Phone, nullPct: 20}
  - {name: born, type: date, initializer: "DateRange,-80y,-18y"}
  - {name: last_seen, type: timestamp, nullable: false, initializer: "DateRange,-90d,today"}
keyColumns: id
unique: [email]

columns:
  - {name: id, type: int, identity: true}
  - {name: name, type: varchar(60), nullable: false, initializer: Company}
  - {name: country, type: varchar(60), initializer: Country}
  - {name: phone, type: varchar(30), initializer: Phone}
keyColumns: id

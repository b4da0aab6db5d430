columns:
  - {name: id, type: int, identity: true}
  - {name: parent_id, type: int}
  - {name: name, type: varchar(40), nullable: false, initializer: "Faker,Commerce.department"}
keyColumns: id
foreignKeys:
  - {columns: parent_id, references: categories}

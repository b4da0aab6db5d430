columns:
  - {name: n_nationkey, type: INT4, nullable: false}
  - {name: n_name, type: VARCHAR(25), nullable: false}
  - {name: n_regionkey, type: INT4, nullable: false}
  - {name: n_comment, type: VARCHAR(152), nullable: false}
keyColumns: n_nationkey

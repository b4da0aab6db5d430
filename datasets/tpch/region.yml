columns:
  - {name: r_regionkey, type: INT4, nullable: false}
  - {name: r_name, type: VARCHAR(25), nullable: false}
  - {name: r_comment, type: VARCHAR(152), nullable: false}
keyColumns: r_regionkey

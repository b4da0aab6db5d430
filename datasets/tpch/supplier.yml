columns:
  - {name: s_suppkey, type: INT4, nullable: false}
  - {name: s_name, type: VARCHAR(25), nullable: false}
  - {name: s_address, type: VARCHAR(40), nullable: false}
  - {name: s_nationkey, type: INT4, nullable: false}
  - {name: s_phone, type: VARCHAR(15), nullable: false}
  - {name: s_acctbal, type: "NUMERIC(15,2)", nullable: false}
  - {name: s_comment, type: VARCHAR(101), nullable: false}
keyColumns: s_suppkey
indexes:
  - s_nationkey

columns:
  - {name: c_custkey, type: INT4, nullable: false}
  - {name: c_name, type: VARCHAR(25), nullable: false}
  - {name: c_address, type: VARCHAR(40), nullable: false}
  - {name: c_nationkey, type: INT4, nullable: false}
  - {name: c_phone, type: VARCHAR(15), nullable: false}
  - {name: c_acctbal, type: "NUMERIC(15,2)", nullable: false}
  - {name: c_mktsegment, type: VARCHAR(10), nullable: false}
  - {name: c_comment, type: VARCHAR(117), nullable: false}
keyColumns: c_custkey
indexes:
  - c_nationkey

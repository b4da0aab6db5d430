columns:
  - {name: ps_partkey, type: INT4, nullable: false}
  - {name: ps_suppkey, type: INT4, nullable: false}
  - {name: ps_availqty, type: INT4, nullable: false}
  - {name: ps_supplycost, type: "NUMERIC(15,2)", nullable: false}
  - {name: ps_comment, type: VARCHAR(199), nullable: false}
keyColumns: ps_partkey, ps_suppkey
indexes:
  - ps_suppkey

columns:
  - {name: o_orderkey, type: INT8, nullable: false}
  - {name: o_custkey, type: INT4, nullable: false}
  - {name: o_orderstatus, type: CHAR(1), nullable: false}
  - {name: o_totalprice, type: "NUMERIC(15,2)", nullable: false}
  - {name: o_orderdate, type: DATE, nullable: false}
  - {name: o_orderpriority, type: VARCHAR(15), nullable: false}
  - {name: o_clerk, type: VARCHAR(15), nullable: false}
  - {name: o_shippriority, type: INT4, nullable: false}
  - {name: o_comment, type: VARCHAR(79), nullable: false}
keyColumns: o_orderkey
indexes:
  - o_custkey

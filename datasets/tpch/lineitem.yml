columns:
  - {name: l_orderkey, type: INT8, nullable: false}
  - {name: l_partkey, type: INT4, nullable: false}
  - {name: l_suppkey, type: INT4, nullable: false}
  - {name: l_linenumber, type: INT4, nullable: false}
  - {name: l_quantity, type: "NUMERIC(15,2)", nullable: false}
  - {name: l_extendedprice, type: "NUMERIC(15,2)", nullable: false}
  - {name: l_discount, type: "NUMERIC(15,2)", nullable: false}
  - {name: l_tax, type: "NUMERIC(15,2)", nullable: false}
  - {name: l_returnflag, type: CHAR(1), nullable: false}
  - {name: l_linestatus, type: CHAR(1), nullable: false}
  - {name: l_shipdate, type: DATE, nullable: false}
  - {name: l_commitdate, type: DATE, nullable: false}
  - {name: l_receiptdate, type: DATE, nullable: false}
  - {name: l_shipinstruct, type: VARCHAR(25), nullable: false}
  - {name: l_shipmode, type: VARCHAR(10), nullable: false}
  - {name: l_comment, type: VARCHAR(44), nullable: false}
keyColumns: l_orderkey, l_linenumber
indexes:
  - l_partkey, l_suppkey

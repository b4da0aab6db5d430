columns:
  - {name: p_partkey, type: INT4, nullable: false}
  - {name: p_name, type: VARCHAR(55), nullable: false}
  - {name: p_mfgr, type: VARCHAR(25), nullable: false}
  - {name: p_brand, type: VARCHAR(10), nullable: false}
  - {name: p_type, type: VARCHAR(25), nullable: false}
  - {name: p_size, type: INT4, nullable: false}
  - {name: p_container, type: VARCHAR(10), nullable: false}
  - {name: p_retailprice, type: "NUMERIC(15,2)", nullable: false}
  - {name: p_comment, type: VARCHAR(23), nullable: false}
keyColumns: p_partkey

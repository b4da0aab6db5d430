columns:
  - {name: id, type: INT4, initializer: Sequence}
  - {name: k, type: INT4, nullable: false, initializer: "UnsignedInteger,1,1000001"}
  - {name: c, type: CHAR(120), nullable: false, initializer: "RandomString,NUMERIC,119"}
  - {name: pad, type: CHAR(60), nullable: false, initializer: "RandomString,NUMERIC,59"}
keyColumns: id

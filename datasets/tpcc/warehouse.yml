columns:
  - {name: w_id, type: INT4, initializer: Sequence}
  - {name: w_name, type: VARCHAR(10), nullable: false, initializer: "VariableString,6,10"}
  - {name: w_street_1, type: VARCHAR(20), nullable: false, initializer: "VariableString,10,20"}
  - {name: w_street_2, type: VARCHAR(20), nullable: false, initializer: "VariableString,10,20"}
  - {name: w_city, type: VARCHAR(20), nullable: false, initializer: "VariableString,10,20"}
  - {name: w_state, type: CHAR(2), nullable: false, initializer: "RandomString,UPPER,2"}
  - {name: w_zip, type: CHAR(9), nullable: false, initializer: "Pattern,####11111"}
  - {name: w_tax, type: "NUMERIC(4,4)", nullable: false, initializer: "RandomDecimal,4,4,0,0.2001"}
  - {name: w_ytd, type: "NUMERIC(14,2)", nullable: false, initializer: "Literal,${customers * 100}"}
keyColumns: w_id

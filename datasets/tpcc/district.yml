columns:
  - {name: d_w_id, type: INT4, initializer: "Expression,(:row - 1) / 10 + 1"}
  - {name: d_id, type: INT4, initializer: "Expression,(:row - 1) % 10 + 1"}
  - {name: d_name, type: VARCHAR(10), nullable: false, initializer: "VariableString,6,10"}
  - {name: d_street_1, type: VARCHAR(20), nullable: false, initializer: "VariableString,10,20"}
  - {name: d_street_2, type: VARCHAR(20), nullable: false, initializer: "VariableString,10,20"}
  - {name: d_city, type: VARCHAR(20), nullable: false, initializer: "VariableString,10,20"}
  - {name: d_state, type: CHAR(2), nullable: false, initializer: "RandomString,UPPER,2"}
  - {name: d_zip, type: CHAR(9), nullable: false, initializer: "Pattern,####11111"}
  - {name: d_tax, type: "NUMERIC(4,4)", nullable: false, initializer: "RandomDecimal,4,4,0,0.2001"}
  - {name: d_ytd, type: "NUMERIC(14,2)", nullable: false, initializer: "Literal,${customers * 10}"}
  - {name: d_next_o_id, type: INT4, nullable: false, initializer: "Literal,${customers + 1}"}
keyColumns: d_w_id, d_id

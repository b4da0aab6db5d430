columns:
  - {name: c_w_id, type: INT4, initializer: "Expression,(:row - 1) / ${customers * 10} + 1"}
  - {name: c_d_id, type: INT4, initializer: "Expression,(:row - 1) / ${customers} % 10 + 1"}
  - {name: c_id, type: INT4, initializer: "Expression,(:row - 1) % ${customers} + 1"}
  - {name: c_first, type: VARCHAR(16), nullable: false, initializer: "VariableString,8,16"}
  - {name: c_middle, type: CHAR(2), nullable: false, initializer: "Literal,OE"}
  - {name: c_last, type: VARCHAR(16), nullable: false, initializer: "Expression,concat(${syllables}[${name_number} / 100 + 1], ${syllables}[${name_number} / 10 % 10 + 1], ${syllables}[${name_number} % 10 + 1])"}
  - {name: c_street_1, type: VARCHAR(20), nullable: false, initializer: "VariableString,10,20"}
  - {name: c_street_2, type: VARCHAR(20), nullable: false, initializer: "VariableString,10,20"}
  - {name: c_city, type: VARCHAR(20), nullable: false, initializer: "VariableString,10,20"}
  - {name: c_state, type: CHAR(2), nullable: false, initializer: "RandomString,UPPER,2"}
  - {name: c_zip, type: CHAR(9), nullable: false, initializer: "Pattern,####11111"}
  - {name: c_phone, type: CHAR(16), nullable: false, initializer: "RandomString,NUMERIC,16"}
  - {name: c_since, type: DATETIME, nullable: false, initializer: "Expression,:reference_time"}
  - {name: c_credit, type: CHAR(2), nullable: false, initializer: "Weighted,GC:90,BC:10"}
  - {name: c_credit_lim, type: "NUMERIC(12,2)", nullable: false, initializer: "Literal,50000"}
  - {name: c_discount, type: "NUMERIC(4,4)", nullable: false, initializer: "RandomDecimal,4,4,0,0.5001"}
  - {name: c_balance, type: "NUMERIC(12,2)", nullable: false, initializer: "Literal,-10"}
  - {name: c_ytd_payment, type: "NUMERIC(12,2)", nullable: false, initializer: "Literal,10"}
  - {name: c_payment_cnt, type: INT4, nullable: false, initializer: "Literal,1"}
  - {name: c_delivery_cnt, type: INT4, nullable: false, initializer: "Literal,0"}
  - {name: c_data, type: VARCHAR(500), nullable: false, initializer: "VariableString,300,500"}
keyColumns: c_w_id, c_d_id, c_id
indexes: ["c_w_id, c_d_id, c_last, c_first"]

columns:
  - {name: i_id, type: INT4, initializer: Sequence}
  - {name: i_im_id, type: INT4, nullable: false, initializer: "SignedInteger,1,10001"}
  - {name: i_name, type: VARCHAR(24), nullable: false, initializer: "VariableString,14,24"}
  - {name: i_price, type: "NUMERIC(5,2)", nullable: false, initializer: "RandomDecimal,5,2,1,100.01"}
  - {name: i_data, type: VARCHAR(50), nullable: false, initializer: "Expression,${brand_data}"}
keyColumns: i_id

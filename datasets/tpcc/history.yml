# The specification has no key here. h_id lets a pipeline and verify identify each row.
columns:
  - {name: h_id, type: INT8, initializer: Sequence}
  - {name: h_c_w_id, type: INT4, nullable: false, initializer: "Expression,(:row - 1) / ${customers * 10} + 1"}
  - {name: h_c_d_id, type: INT4, nullable: false, initializer: "Expression,(:row - 1) / ${customers} % 10 + 1"}
  - {name: h_c_id, type: INT4, nullable: false, initializer: "Expression,(:row - 1) % ${customers} + 1"}
  - {name: h_w_id, type: INT4, nullable: false, initializer: "Expression,(:row - 1) / ${customers * 10} + 1"}
  - {name: h_d_id, type: INT4, nullable: false, initializer: "Expression,(:row - 1) / ${customers} % 10 + 1"}
  - {name: h_date, type: DATETIME, nullable: false, initializer: "Expression,:reference_time"}
  - {name: h_amount, type: "NUMERIC(6,2)", nullable: false, initializer: "Literal,10"}
  - {name: h_data, type: VARCHAR(24), nullable: false, initializer: "VariableString,12,24"}
keyColumns: h_id

columns:
  - {name: ol_w_id, type: INT4, initializer: "Expression,(:row - 1) / ${customers * 100} + 1"}
  - {name: ol_d_id, type: INT4, initializer: "Expression,(:row - 1) / ${customers * 10} % 10 + 1"}
  - {name: ol_o_id, type: INT4, initializer: "Expression,${line_order} % ${customers} + 1"}
  - {name: ol_number, type: INT4, initializer: "Expression,(:row - 1) % 20 + 1 - ${line_order} % 2 * ${first_lines}"}
  - {name: ol_i_id, type: INT4, nullable: false, initializer: "SignedInteger,1,${items + 1}"}
  - {name: ol_supply_w_id, type: INT4, nullable: false, initializer: "Expression,(:row - 1) / ${customers * 100} + 1"}
  - {name: ol_delivery_d, type: DATETIME, initializer: "Expression,case when (:row - 1) % ${customers * 10} < ${delivered * 10} then :reference_time end"}
  - {name: ol_quantity, type: INT4, nullable: false, initializer: "Literal,5"}
  - {name: ol_amount, type: "NUMERIC(6,2)", nullable: false, initializer: "Expression,case when (:row - 1) % ${customers * 10} < ${delivered * 10} then 0 else random(1, 999999) / 100.0 end"}
  - {name: ol_dist_info, type: CHAR(24), nullable: false, initializer: "RandomString,24"}
keyColumns: ol_w_id, ol_d_id, ol_o_id, ol_number

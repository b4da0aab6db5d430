columns:
  - {name: o_w_id, type: INT4, initializer: "Expression,(:row - 1) / ${customers * 10} + 1"}
  - {name: o_d_id, type: INT4, initializer: "Expression,(:row - 1) / ${customers} % 10 + 1"}
  - {name: o_id, type: INT4, initializer: "Expression,(:row - 1) % ${customers} + 1"}
  - {name: o_c_id, type: INT4, nullable: false, initializer: "Expression,permute((:row - 1) % ${customers}, ${customers}, (:row - 1) / ${customers}) + 1"}
  - {name: o_entry_d, type: DATETIME, nullable: false, initializer: "Expression,:reference_time"}
  - {name: o_carrier_id, type: INT4, initializer: "Expression,case when (:row - 1) % ${customers} < ${delivered} then random(1, 10) end"}
  - {name: o_ol_cnt, type: INT4, nullable: false, initializer: "Expression,10 + (:row % 2 * 2 - 1) * ((hash((:row - 1) / 2) & 1073741823) % 11 - 5)"}
  - {name: o_all_local, type: INT4, nullable: false, initializer: "Literal,1"}
keyColumns: o_w_id, o_d_id, o_id
indexes: ["o_w_id, o_d_id, o_c_id, o_id"]

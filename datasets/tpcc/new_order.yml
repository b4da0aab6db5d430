columns:
  - {name: no_w_id, type: INT4, initializer: "Expression,(:row - 1) / ${(customers - delivered) * 10} + 1"}
  - {name: no_d_id, type: INT4, initializer: "Expression,(:row - 1) / ${customers - delivered} % 10 + 1"}
  - {name: no_o_id, type: INT4, initializer: "Expression,(:row - 1) % ${customers - delivered} + ${delivered + 1}"}
keyColumns: no_w_id, no_d_id, no_o_id

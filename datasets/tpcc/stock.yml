columns:
  - {name: s_w_id, type: INT4, initializer: "Expression,(:row - 1) / ${items} + 1"}
  - {name: s_i_id, type: INT4, initializer: "Expression,(:row - 1) % ${items} + 1"}
  - {name: s_quantity, type: INT4, nullable: false, initializer: "SignedInteger,10,101"}
  - {name: s_ytd, type: INT4, nullable: false, initializer: "Literal,0"}
  - {name: s_order_cnt, type: INT4, nullable: false, initializer: "Literal,0"}
  - {name: s_remote_cnt, type: INT4, nullable: false, initializer: "Literal,0"}
  - {name: s_data, type: VARCHAR(50), nullable: false, initializer: "Expression,${brand_data}"}
  - {name: s_dist_01, type: CHAR(24), nullable: false, initializer: "RandomString,24"}
  - {name: s_dist_02, type: CHAR(24), nullable: false, initializer: "RandomString,24"}
  - {name: s_dist_03, type: CHAR(24), nullable: false, initializer: "RandomString,24"}
  - {name: s_dist_04, type: CHAR(24), nullable: false, initializer: "RandomString,24"}
  - {name: s_dist_05, type: CHAR(24), nullable: false, initializer: "RandomString,24"}
  - {name: s_dist_06, type: CHAR(24), nullable: false, initializer: "RandomString,24"}
  - {name: s_dist_07, type: CHAR(24), nullable: false, initializer: "RandomString,24"}
  - {name: s_dist_08, type: CHAR(24), nullable: false, initializer: "RandomString,24"}
  - {name: s_dist_09, type: CHAR(24), nullable: false, initializer: "RandomString,24"}
  - {name: s_dist_10, type: CHAR(24), nullable: false, initializer: "RandomString,24"}
keyColumns: s_w_id, s_i_id

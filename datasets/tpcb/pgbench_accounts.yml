columns:
  - {name: aid, type: "${case when scale > 20000 then 'INT8' else 'INT4' end}", initializer: Sequence}
  - {name: bid, type: INT4, initializer: "Expression,(:row - 1) / 100000 + 1"}
  - {name: abalance, type: INT4, nullable: false, initializer: "Literal,0"}
  - {name: filler, type: CHAR(84), initializer: "Literal,"}
keyColumns: aid

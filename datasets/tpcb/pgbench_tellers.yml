columns:
  - {name: tid, type: INT4, initializer: Sequence}
  - {name: bid, type: INT4, initializer: "Expression,(:row - 1) / 10 + 1"}
  - {name: tbalance, type: INT4, nullable: false, initializer: "Literal,0"}
  - {name: filler, type: CHAR(84), nullPct: 100}
keyColumns: tid

columns:
  - {name: bid, type: INT4, initializer: Sequence}
  - {name: bbalance, type: INT4, nullable: false, initializer: "Literal,0"}
  - {name: filler, type: CHAR(88), nullPct: 100}
keyColumns: bid

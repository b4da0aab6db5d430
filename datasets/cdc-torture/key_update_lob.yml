columns:
  - {name: id, type: INT8, initializer: Sequence}
  - {name: amount, type: INT8}
  - {name: body, type: CLOB, initializer: "RandomString,ALL,12000"}
  - {name: image, type: BLOB, initializer: "RandomBytes,12000"}
keyColumns: id

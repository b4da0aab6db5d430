columns:
  - {name: id, type: INT8, initializer: Sequence}
  - {name: amount, type: INT8}
keyColumns: id

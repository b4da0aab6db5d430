columns:
  - {name: hid, type: INT8}
  - {name: tid, type: INT4}
  - {name: bid, type: INT4}
  - {name: aid, type: "${case when scale > 20000 then 'INT8' else 'INT4' end}"}
  - {name: delta, type: INT4}
  - {name: mtime, type: DATETIME(6)}
  - {name: filler, type: CHAR(22)}
keyColumns: hid

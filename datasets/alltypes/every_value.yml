name: every_value
columns:
  - {name: c_char, type: CHAR(12), nullPct: 5}
  - {name: c_nchar, type: NCHAR(12), nullPct: 5}
  - {name: c_varchar, type: VARCHAR(40), nullPct: 5}
  - {name: c_nvarchar, type: NVARCHAR(40), nullPct: 5}
  - {name: c_boolean, type: BOOLEAN, nullPct: 5}
  - {name: c_bytes, type: BYTES(8), nullPct: 5}
  - {name: c_varbytes, type: VARBYTES(40), nullPct: 5}
  - {name: c_date, type: DATE, nullPct: 5}
  - {name: c_time, type: TIME, nullPct: 5}
  - {name: c_datetime, type: DATETIME, nullPct: 5}
  - {name: c_int1, type: INT1, nullPct: 5}
  - {name: c_int2, type: INT2, nullPct: 5}
  - {name: c_int3, type: INT3, nullPct: 5}
  - {name: c_int4, type: INT4, nullPct: 5}
  - {name: c_int8, type: INT8, nullPct: 5}
  - {name: c_uint1, type: UINT1, nullPct: 5}
  - {name: c_uint2, type: UINT2, nullPct: 5}
  - {name: c_uint3, type: UINT3, nullPct: 5}
  - {name: c_uint4, type: UINT4, nullPct: 5}
  - {name: c_uint8, type: UINT8, nullPct: 5}
  - {name: c_numeric, type: "NUMERIC(30,6)", nullPct: 5}
  - {name: c_float, type: FLOAT, nullPct: 5}
  - {name: c_double, type: DOUBLE, nullPct: 5}
  - {name: c_blob, type: BLOB, nullPct: 5}
  - {name: c_clob, type: CLOB, nullPct: 5}
  - {name: c_nclob, type: NCLOB, nullPct: 5}
indexes:
  - c_date, c_int4

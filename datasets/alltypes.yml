# Every column type with its default initializer: as a value, and as part of a key where it can be one.
schema: alltypes
duration: 10s
workerBatchSize: 20
allTablesAllThreads: true
tables:
  - name: every_value
    preload: 1000
    updateColumns: >
      c_char, c_nchar, c_varchar, c_nvarchar, c_boolean, c_bytes, c_varbytes, c_date, c_time, c_datetime,
      c_int1, c_int2, c_int3, c_int4, c_int8, c_uint1, c_uint2, c_uint3, c_uint4, c_uint8,
      c_numeric, c_float, c_double, c_blob, c_clob, c_nclob, c_json, c_uuid, c_time3, c_datetime6, c_timestamptz
  - name: every_key
    preload: 1000
    updateColumns: payload

# Derived from TPC-H, and not comparable with audited results.
# Fixed text is VARCHAR, since H2 does not find a padded CHAR in a list of constants.
schema: tpch
workerThreads: 1
repeat: 1
onError: continue
buildKeys: after
buildIndexes: after
variables:
  foreign_keys: true
requires:
  "scale >= 0.01": TPC-H starts at scale 0.01. Raise --scale.
tables:
  - {name: region, generator: tpch, preload: 5}
  - {name: nation, generator: tpch, preload: 25}
  - {name: supplier, generator: tpch, preload: "${int(10000 * scale)}"}
  - {name: customer, generator: tpch, preload: "${int(150000 * scale)}"}
  - {name: part, generator: tpch, preload: "${int(200000 * scale)}"}
  - {name: partsupp, generator: tpch, preload: "${int(800000 * scale)}"}
  - {name: orders, generator: tpch, preload: "${int(1500000 * scale)}"}
  - {name: lineitem, generator: tpch, preload: "${int(6000000 * scale)}"}
afterPreload: [statistics, foreign-keys]   # With statistics, the foreign keys are validated faster.
scripts: [q1, q2, q3, q4, q5, q6, q7, q8, q9, q10, q11, q12, q13, q14, q15, q16, q17, q18, q19, q20, q21, q22]
checks:
  - {name: row-counts, afterPreload: true}
  - {name: q1, when: "${scale = 0.01}", expect: "classpath:io/trino/tpch/queries/q1.result"}
  - {name: q2, when: "${scale = 0.01}", expect: "classpath:io/trino/tpch/queries/q2.result"}
  - {name: q3, when: "${scale = 0.01}", expect: "classpath:io/trino/tpch/queries/q3.result"}
  - {name: q4, when: "${scale = 0.01}", expect: "classpath:io/trino/tpch/queries/q4.result"}
  - {name: q5, when: "${scale = 0.01}", expect: "classpath:io/trino/tpch/queries/q5.result"}
  - {name: q6, when: "${scale = 0.01}", expect: "classpath:io/trino/tpch/queries/q6.result"}
  - {name: q7, when: "${scale = 0.01}", expect: "classpath:io/trino/tpch/queries/q7.result"}
  - {name: q8, when: "${scale = 0.01}", expect: "classpath:io/trino/tpch/queries/q8.result"}
  - {name: q9, when: "${scale = 0.01}", expect: "classpath:io/trino/tpch/queries/q9.result"}
  - {name: q10, when: "${scale = 0.01}", expect: "classpath:io/trino/tpch/queries/q10.result"}
  - {name: q11, when: "${scale = 0.01}", expect: "classpath:io/trino/tpch/queries/q11.result"}
  - {name: q12, when: "${scale = 0.01}", expect: "classpath:io/trino/tpch/queries/q12.result"}
  - {name: q13, when: "${scale = 0.01}", expect: "classpath:io/trino/tpch/queries/q13.result"}
  - {name: q14, when: "${scale = 0.01}", expect: "classpath:io/trino/tpch/queries/q14.result"}
  - {name: q15, when: "${scale = 0.01}", expect: "classpath:io/trino/tpch/queries/q15.result"}
  - {name: q16, when: "${scale = 0.01}", expect: "classpath:io/trino/tpch/queries/q16.result"}
  - {name: q17, when: "${scale = 0.01}", expect: "classpath:io/trino/tpch/queries/q17.result"}
  - {name: q18, when: "${scale = 0.01}", expect: "classpath:io/trino/tpch/queries/q18.result"}
  - {name: q19, when: "${scale = 0.01}", expect: "classpath:io/trino/tpch/queries/q19.result"}
  - {name: q20, when: "${scale = 0.01}", expect: "classpath:io/trino/tpch/queries/q20.result"}
  - {name: q21, when: "${scale = 0.01}", expect: "classpath:io/trino/tpch/queries/q21.result"}
  - {name: q22, when: "${scale = 0.01}", expect: "classpath:io/trino/tpch/queries/q22.result"}

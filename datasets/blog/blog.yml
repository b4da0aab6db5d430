columns:
  - {name: id, type: INT8, initializer: Sequence}
  - {name: userid, type: INT8, initializer: "${any_user}"}
  - {name: title, type: VARCHAR(255), initializer: "${any_title}"}
  - {name: abstract, type: VARCHAR(2000), initializer: "${any_abstract}"}
  - {name: content, type: CLOB, initializer: "${any_content}"}
  - {name: allowview, type: INT2, initializer: "${any_audience}"}
  # A millisecond apart, up to the start of the reference date.
  - {name: publishtime, type: INT8, initializer: "Expression,:reference_time * 1000 - ${blogs} + :row"}
  - {name: accesscount, type: INT4, initializer: "Literal,0"}
  - {name: commentcount, type: INT4, initializer: "Literal,0"}
keyColumns: id
indexes:
  - {name: idx_blog_uid_pubtime, columns: [userid, publishtime, allowview]}

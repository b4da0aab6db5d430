# Clubs.
name: table2
columns:
  - {name: clubID, type: VARCHAR(8), nullable: false, initializer: "RandomString,UPPER,5"}
  - {name: clubName, type: VARCHAR(64), nullable: false, initializer: "Pattern,^@@@@@@ ^@@@@s"}
  - {name: active, type: CHAR(1), initializer: "LiteralArray,Y,N"}
  - {name: NAassoc, type: VARCHAR(8), initializer: "RandomString,UPPER,3"}
keyColumns: [clubID]
data:
  - "'ASH', 'Ashford Otters', 'Y', 'LKS'"
  - "'BRI', 'Brindle''s Millers', 'Y', NULL"
  - "'COV', 'Cove Lanterns', 'Y', NULL"
  - "'DUN', 'Dunmere Kites', 'Y', 'LKS'"
  - "'ELM', 'Elmstead Anvils', 'Y', NULL"
  - "'FEN', 'Fenwick Herons', 'Y', NULL"
  - "'GLE', 'Glenrow Comets', 'Y', 'LKS'"
  - "'HAR', 'Harbour Pilots', 'Y', NULL"

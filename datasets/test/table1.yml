# Standings by half season.
name: table1
columns:
  - {name: yearID, type: INT4, nullable: false, initializer: "SignedInteger,1990,2030"}
  - {name: lgID, type: VARCHAR(64), nullable: false, initializer: "LiteralArray,NORTH,SOUTH"}
  - {name: teamID, type: VARCHAR(64), nullable: false, initializer: "RandomString,UPPER,3"}
  - {name: HalfID, type: INT4, nullable: false, initializer: "SignedInteger,1,3"}
  - {name: divID, type: VARCHAR(64), nullable: false, initializer: "RandomString,UPPER,1"}
  - {name: DivWin, type: VARCHAR(64), initializer: "LiteralArray,Y,N"}
  - {name: Rank, type: INT4, initializer: "SignedInteger,1,9"}
  - {name: G, type: INT4, initializer: "SignedInteger,0,100"}
  - {name: W, type: INT4, initializer: "SignedInteger,0,100"}
  - {name: L, type: INT4, initializer: "SignedInteger,0,100"}
keyColumns: [yearID, lgID, teamID, HalfID, divID]
data:
  - "2019, 'NORTH', 'BRI', 1, 'A', 'Y', 1, 30, 22, 8"
  - "2019, 'NORTH', 'DUN', 1, 'A', 'N', 2, 30, 16, 14"
  - "2019, 'NORTH', 'ASH', 1, 'A', 'N', 3, 30, 14, 16"
  - "2019, 'NORTH', 'COV', 1, 'A', 'N', 4, 30, 8, 22"
  - "2019, 'SOUTH', 'ELM', 1, 'A', 'Y', 1, 30, 21, 9"
  - "2019, 'SOUTH', 'HAR', 1, 'A', 'N', 2, 30, 16, 14"
  - "2019, 'SOUTH', 'GLE', 1, 'A', 'N', 3, 30, 14, 16"
  - "2019, 'SOUTH', 'FEN', 1, 'A', 'N', 4, 30, 9, 21"
  - "2019, 'NORTH', 'BRI', 2, 'A', 'Y', 1, 30, 20, 10"
  - "2019, 'NORTH', 'COV', 2, 'A', 'N', 2, 30, 16, 14"
  - "2019, 'NORTH', 'DUN', 2, 'A', 'N', 3, 30, 14, 16"
  - "2019, 'NORTH', 'ASH', 2, 'A', 'N', 4, 30, 10, 20"
  - "2019, 'SOUTH', 'GLE', 2, 'A', 'Y', 1, 30, 21, 9"
  - "2019, 'SOUTH', 'ELM', 2, 'A', 'N', 2, 30, 16, 14"
  - "2019, 'SOUTH', 'HAR', 2, 'A', 'N', 3, 30, 14, 16"
  - "2019, 'SOUTH', 'FEN', 2, 'A', 'N', 4, 30, 9, 21"
  - "2020, 'NORTH', 'BRI', 1, 'A', 'Y', 1, 30, 19, 11"
  - "2020, 'NORTH', 'DUN', 1, 'A', 'N', 2, 30, 18, 12"
  - "2020, 'NORTH', 'COV', 1, 'A', 'N', 3, 30, 12, 18"
  - "2020, 'NORTH', 'ASH', 1, 'A', 'N', 4, 30, 11, 19"
  - "2020, 'SOUTH', 'GLE', 1, 'A', 'Y', 1, 30, 20, 10"
  - "2020, 'SOUTH', 'HAR', 1, 'A', 'N', 2, 30, 16, 14"
  - "2020, 'SOUTH', 'FEN', 1, 'A', 'N', 3, 30, 14, 16"
  - "2020, 'SOUTH', 'ELM', 1, 'A', 'N', 4, 30, 10, 20"
  - "2020, 'NORTH', 'DUN', 2, 'A', 'Y', 1, 30, 19, 11"
  - "2020, 'NORTH', 'BRI', 2, 'A', 'N', 2, 30, 17, 13"
  - "2020, 'NORTH', 'ASH', 2, 'A', 'N', 3, 30, 13, 17"
  - "2020, 'NORTH', 'COV', 2, 'A', 'N', 4, 30, 11, 19"
  - "2020, 'SOUTH', 'GLE', 2, 'A', 'Y', 1, 30, 22, 8"
  - "2020, 'SOUTH', 'HAR', 2, 'A', 'N', 2, 30, 18, 12"
  - "2020, 'SOUTH', 'ELM', 2, 'A', 'N', 3, 30, 12, 18"
  - "2020, 'SOUTH', 'FEN', 2, 'A', 'N', 4, 30, 8, 22"

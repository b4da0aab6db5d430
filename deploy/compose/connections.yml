connections:
  - {name: source, url: "jdbc:postgresql://source/dbloadgen", username: dbloadgen, password: "${POSTGRES_PASSWORD}"}
  - {name: replica, url: "jdbc:postgresql://replica/dbloadgen", username: dbloadgen, password: "${POSTGRES_PASSWORD}"}

# Named connections, for --connection-name. ${NAME} and ${NAME:-default} read the environment.
connections:
  - name: h2mem
    databaseType: h2
    jdbcDriver: org.h2.Driver
    url: jdbc:h2:mem:testdb
    username: sa
    password: ""
  - name: h2file
    databaseType: h2
    jdbcDriver: org.h2.Driver
    url: jdbc:h2:file:./dbloadgen-data/test
    username: sa
    password: ""
  - name: mysqltest
    databaseType: mysql
    jdbcDriver: com.mysql.cj.jdbc.Driver
    url: jdbc:mysql://localhost:3306
    username: ${DBLOADGEN_USER:-root}
    password: ${DBLOADGEN_PASSWORD}
  - name: postgrestest
    databaseType: postgres
    jdbcDriver: org.postgresql.Driver
    url: jdbc:postgresql://localhost:5432/postgres
    username: ${DBLOADGEN_USER:-postgres}
    password: ${DBLOADGEN_PASSWORD}
  - name: sqltest
    databaseType: sqlserver
    jdbcDriver: com.microsoft.sqlserver.jdbc.SQLServerDriver
    url: jdbc:sqlserver://localhost:1433;databaseName=dbloadgen;trustServerCertificate=true
    username: ${DBLOADGEN_USER:-sa}
    password: ${DBLOADGEN_PASSWORD}
  - name: oratest
    databaseType: oracle
    jdbcDriver: oracle.jdbc.OracleDriver
    url: jdbc:oracle:thin:@localhost:1521/XEPDB1
    username: ${DBLOADGEN_USER:-system}
    password: ${DBLOADGEN_PASSWORD}

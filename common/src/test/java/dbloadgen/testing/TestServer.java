package dbloadgen.testing;

import static org.assertj.core.api.Assertions.assertThat;

import dbloadgen.config.Options;
import dbloadgen.database.Database;
import dbloadgen.database.H2;
import java.io.IOException;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.util.Locale;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import org.junit.jupiter.api.Assumptions;
import org.testcontainers.DockerClientFactory;
import org.testcontainers.containers.JdbcDatabaseContainer;
import org.testcontainers.mssqlserver.MSSQLServerContainer;
import org.testcontainers.mysql.MySQLContainer;
import org.testcontainers.oracle.OracleContainer;
import org.testcontainers.postgresql.PostgreSQLContainer;

/**
 * The databases that tests run against. Tests of an unavailable database are skipped. In CI they fail instead, unless
 * it needs Docker.
 */
public enum TestServer {
    H2("h2"),
    POSTGRES("postgres"),
    /** The operating system's PostgreSQL package, which is an older version. */
    POSTGRES_DISTRO("postgres"),
    MYSQL("mysql"),
    MARIADB("mysql"),
    /** PostgreSQL with an extension. No package registry has the last two, so their tests are skipped in CI too. */
    PGLOGICAL("postgres"),
    TIMESCALEDB("postgres"),
    SPOCK("postgres"),
    MONETDB("monetdb"),
    SQLSERVER_STAND_IN("sqlserver"),
    ORACLE_STAND_IN("oracle"),
    POSTGRES_IN_DOCKER("postgres"),
    MYSQL_IN_DOCKER("mysql"),
    SQLSERVER_IN_DOCKER("sqlserver"),
    ORACLE_IN_DOCKER("oracle");

    /** The JDBC URL, user and password of a server. */
    public record Credentials(String url, String user, String password) {
        public Connection openConnection() throws SQLException {
            return DriverManager.getConnection(url, user, password);
        }
    }

    private static final Map<TestServer, Credentials> CONTAINER_CREDENTIALS = new ConcurrentHashMap<>();

    private final String databaseType;

    TestServer(String databaseType) {
        this.databaseType = databaseType;
    }

    public Database getDatabase() {
        return Database.loadAll().stream()
                .filter(database -> database.getName().equals(databaseType))
                .findFirst()
                .orElseThrow();
    }

    public Credentials getCredentials() {
        return switch (this) {
            case H2 -> new Credentials("jdbc:h2:mem:tests;DB_CLOSE_DELAY=-1", "sa", "");
            case MONETDB -> EmbeddedMonetDb.CREDENTIALS;
            case SQLSERVER_STAND_IN, ORACLE_STAND_IN ->
                new Credentials(VendorEmulationDriver.createUrl(databaseType), "sa", "");
            case POSTGRES, POSTGRES_DISTRO, MYSQL, MARIADB, PGLOGICAL, TIMESCALEDB, SPOCK -> {
                if ((this == TIMESCALEDB || this == SPOCK) && System.getenv("DBLOADGEN_TEST_" + this) == null) {
                    skipTest("set " + this + "_HOME, and run: eval \"$(scripts/servers.sh start)\"");
                }
                yield new Credentials(requireEnvironmentVariable("DBLOADGEN_TEST_" + this), "dbloadgen", "dbloadgen");
            }
            default -> {
                assertThat(System.getenv("DBLOADGEN_REQUIRE_DOCKER") == null
                                || DockerClientFactory.instance().isDockerAvailable())
                        .withFailMessage("Docker is not running")
                        .isTrue();
                Assumptions.assumeTrue(DockerClientFactory.instance().isDockerAvailable(), "Docker is not running");
                yield CONTAINER_CREDENTIALS.computeIfAbsent(this, TestServer::startContainer);
            }
        };
    }

    public Options.Builder createOptions() {
        Credentials credentials = getCredentials();
        return Options.builder()
                .url(credentials.url())
                .user(credentials.user())
                .password(credentials.password())
                .databaseType(databaseType)
                .jdbcDriver(
                        name().endsWith("STAND_IN")
                                ? VendorEmulationDriver.class.getName()
                                : this == MONETDB ? EmbeddedMonetDb.DRIVER_CLASS : null);
    }

    /**
     * Returns the environment variable {@code name}, which scripts/servers.sh prints. The test is skipped, or fails in
     * CI, if it is not set.
     */
    public static String requireEnvironmentVariable(String name) {
        String value = System.getenv(name);
        assumeOrFailInCi(value != null, name + " is not set; run: eval \"$(scripts/servers.sh start)\"");
        return value;
    }

    /** Unless {@code condition} holds, skips the test with {@code message}, or fails it in CI. */
    public static void assumeOrFailInCi(boolean condition, String message) {
        if (!condition) {
            assertThat(System.getenv("CI")).withFailMessage(message).isNull();
            skipTest(message);
        }
    }

    private static void skipTest(String message) {
        System.err.println("Skipping a test: " + message);
        Assumptions.abort(message);
    }

    /** Runs scripts/servers.sh with {@code command} for this server. */
    public void runServerScript(String command) throws IOException, InterruptedException {
        requireEnvironmentVariable("DBLOADGEN_SERVERS");
        Process process = new ProcessBuilder("../scripts/servers.sh", command, name().toLowerCase(Locale.ROOT))
                .redirectOutput(ProcessBuilder.Redirect.DISCARD)
                .start();
        assertThat(process.waitFor()).isZero();
    }

    private Credentials startContainer() {
        JdbcDatabaseContainer<?> container = switch (this) {
            case POSTGRES_IN_DOCKER -> new PostgreSQLContainer("postgres:18");
            case MYSQL_IN_DOCKER -> new MySQLContainer("mysql:9.7");
            case SQLSERVER_IN_DOCKER ->
                new MSSQLServerContainer("mcr.microsoft.com/mssql/server:2025-latest").acceptLicense();
            default -> new OracleContainer("gvenzl/oracle-free:23-slim-faststart");
        };
        container.start();
        String adminUser =
                this == MYSQL_IN_DOCKER ? "root" : this == ORACLE_IN_DOCKER ? "system" : container.getUsername();
        return new Credentials(container.getJdbcUrl(), adminUser, container.getPassword());
    }

    public boolean isPostgres() {
        return databaseType.equals("postgres");
    }

    /** Returns a JDBC URL that contains {@code user} and the default test password. */
    public String createUrl(String user) {
        Credentials credentials = getCredentials();
        return credentials.url()
                + (this == H2
                        ? ";USER=" + user + (user.equals("sa") ? "" : ";PASSWORD=dbloadgen")
                        : "?user=" + user + "&password=" + credentials.password());
    }
}

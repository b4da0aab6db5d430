package dbloadgen.database;

import static org.assertj.core.api.Assertions.assertThat;

import dbloadgen.DbLoadgen;
import dbloadgen.metrics.RunStats;
import dbloadgen.testing.ServerChangeLog;
import dbloadgen.testing.TestServer;
import dbloadgen.testing.WorkloadFixture;
import java.io.BufferedReader;
import java.io.Writer;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.FutureTask;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Runs through PgBouncer in transaction mode, with fewer server connections than workers. */
@Timeout(90)
class PoolerTest {
    private static final int POOL_SIZE = 3;

    @TempDir
    Path directory;

    private Process startPooler(int port) throws Exception {
        Path program = Path.of("/usr/sbin/pgbouncer");
        TestServer.assumeOrFailInCi(Files.exists(program), program + " does not exist");
        Files.setPosixFilePermissions(directory, PosixFilePermissions.fromString("rwxr-xr-x"));
        Path config = Files.writeString(directory.resolve("pgbouncer.ini"), """
                [databases]
                postgres = host=127.0.0.1 port=%d user=dbloadgen password=dbloadgen
                [pgbouncer]
                listen_addr = 127.0.0.1
                listen_port = %d
                unix_socket_dir =
                auth_type = any
                pool_mode = transaction
                default_pool_size = %d
                """.formatted(
                        URI.create(TestServer.POSTGRES.getCredentials().url().substring("jdbc:".length()))
                                .getPort(),
                        port,
                        POOL_SIZE));
        // PgBouncer refuses to run as root.
        Process process = new ProcessBuilder(
                        System.getProperty("user.name").equals("root")
                                ? List.of(program.toString(), "-u", "nobody", config.toString())
                                : List.of(program.toString(), config.toString()))
                .redirectErrorStream(true)
                .start();
        BufferedReader output = process.inputReader();
        assertThat(output.lines().anyMatch(line -> line.contains("process up"))).isTrue();
        Thread.ofVirtual().start(new FutureTask<>(() -> output.transferTo(Writer.nullWriter())));
        return process;
    }

    @ParameterizedTest
    @ValueSource(strings = {"test", "tpcb"})
    void countsExactlyAndLeavesNoStateOnServerConnections(String workload) throws Exception {
        int port;
        try (ServerSocket socket = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
            port = socket.getLocalPort();
        }
        Process pooler = startPooler(port);
        String url = "jdbc:postgresql://127.0.0.1:" + port + "/postgres";
        try (WorkloadFixture fixture = new WorkloadFixture(TestServer.POSTGRES)
                .useBundledWorkload(workload)
                .setUrl(url)
                .setOption("workerThreads", 5)
                .setOption("transactions", 200)) {
            fixture.runCommand(DbLoadgen::reset);
            try (ServerChangeLog changeLog = new ServerChangeLog(TestServer.POSTGRES, fixture)) {
                RunStats run = fixture.runCommand(DbLoadgen::run).run();
                assertThat(run.transactionCount()).isEqualTo(200);
                assertThat(run.errorsByKind()).isEmpty();
                assertThat(run.changesByTable()).isEqualTo(changeLog.countChangesByTable());
            }
            assertThat(listSessionState(url, POOL_SIZE)).isEmpty();
        } finally {
            pooler.destroyForcibly().waitFor();
        }
    }

    /** Holds a transaction on each of {@code connectionCount} connections, so that each has another server connection. */
    private static List<String> listSessionState(String url, int connectionCount) throws SQLException {
        try (Connection connection =
                        DriverManager.getConnection(url + "?preferQueryMode=simple", "dbloadgen", "dbloadgen");
                Statement statement = connection.createStatement()) {
            connection.setAutoCommit(false);
            ResultSet rows = statement.executeQuery("""
                    SELECT name FROM pg_settings WHERE source = 'session' AND name NOT IN ('TimeZone', 'application_name', 'DateStyle')
                    UNION ALL SELECT statement FROM pg_prepared_statements
                    UNION ALL SELECT 'a lock' FROM pg_locks WHERE locktype = 'advisory' AND pid = pg_backend_pid()""");
            List<String> state = connectionCount == 1 ? new ArrayList<>() : listSessionState(url, connectionCount - 1);
            while (rows.next()) {
                state.add(rows.getString(1));
            }
            return state;
        }
    }
}

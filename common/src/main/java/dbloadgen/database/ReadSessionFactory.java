package dbloadgen.database;

import dbloadgen.model.ConnectionSettings;
import dbloadgen.model.WorkFailedException;
import java.sql.BatchUpdateException;
import java.sql.SQLException;

/** Opens sessions for reading on one database, and formats its errors with passwords redacted. */
public class ReadSessionFactory {
    private static final int MAX_MESSAGE_LENGTH = 800;
    private static final int LOCK_TIMEOUT_SECONDS = 10;

    final SingleDriverDataSource dataSource;
    private final ReadOnlyDialect dialect;
    private final ConnectionSettings settings;
    private final String passwordVariable;

    ReadSessionFactory(ReadOnlyDialect dialect, ConnectionSettings settings, boolean isSource) {
        this.dialect = dialect;
        this.settings = settings;
        this.passwordVariable =
                isSource ? ConnectionSettings.PASSWORD_VARIABLE : ConnectionSettings.TARGET_PASSWORD_VARIABLE;
        this.dataSource = new SingleDriverDataSource(dialect, settings, isSource);
    }

    /** Creates a factory for a source that is only read. */
    public static ReadSessionFactory createForSource(ReadOnlyDialect dialect, ConnectionSettings settings) {
        return new ReadSessionFactory(dialect, settings, true);
    }

    /** Creates a factory for a replica, which connects to the first host that responds. */
    public static ReadSessionFactory createForTarget(ReadOnlyDialect dialect, ConnectionSettings settings) {
        return new ReadSessionFactory(dialect, settings, false);
    }

    public final ReadOnlyDialect getDialect() {
        return dialect;
    }

    /** Makes one connection attempt. For a source with several hosts, it prefers the writable one. */
    public final ReadSession attemptReadSession() throws SQLException {
        return dialect.createReadSession(dataSource.openConnection(true));
    }

    /**
     * Opens a session on a connection of its own.
     *
     * @throws WorkFailedException if no connection can be established
     */
    public final ReadSession openReadSession() {
        try {
            return attemptReadSession();
        } catch (SQLException e) {
            throw toConnectException(e);
        }
    }

    /**
     * Opens a session with a lock timeout, for short catalog operations. The caller must not change its other settings.
     *
     * @throws WorkFailedException if no connection can be established
     */
    public ReadSession openSession() {
        return limitLockWaits(openReadSession());
    }

    final <S extends ReadSession> S limitLockWaits(S session) {
        try {
            session.applySettings(dialect.buildLockTimeoutSql(LOCK_TIMEOUT_SECONDS));
            return session;
        } catch (SQLException e) {
            session.abortConnection();
            throw toConnectException(e);
        }
    }

    public ConnectionSettings getSettings() {
        return settings;
    }

    final WorkFailedException toConnectException(SQLException e) {
        String advice = switch (dialect.classifyFailure(e)) {
            case LOGIN -> "Check the user name and the password, which can come from " + passwordVariable + ".";
            case SERVER_FULL ->
                "Use fewer threads (workerThreads, preloadThreads), or raise the server's connection limit.";
            case CONNECTION -> "Check that the server is running and that the URL is correct.";
            default -> "Check the URL and the user's privileges.";
        };
        return new WorkFailedException(
                "Cannot connect to " + settings.getRedactedUrl() + ": " + describeError(e) + ". " + advice);
    }

    /** Returns a complete message for {@code error}, with the fix if one is known. */
    public String explainError(SQLException error) {
        return switch (dialect.classifyFailure(error)) {
            case CONNECTION ->
                "The connection was lost: " + describeError(error) + ". Check that the server is running.";
            case CONFLICT ->
                "Lock conflict with another session: " + describeError(error)
                        + ". End the transactions that hold locks on the tables.";
            case READ_ONLY ->
                "The database refused a write: " + describeError(error)
                        + ". If the server is a standby, connect to the primary.";
            default -> "The database refused a statement: " + describeError(error) + ".";
        };
    }

    /** Returns the database's message on one line, with passwords redacted and no trailing period. */
    public String describeError(SQLException error) {
        SQLException primaryError = error instanceof BatchUpdateException && error.getNextException() != null
                ? error.getNextException()
                : error;
        String message = settings.redactPasswords(dialect.describeError(primaryError));
        return message.substring(0, Math.min(message.length(), MAX_MESSAGE_LENGTH))
                .replaceAll("^(ERROR|FATAL): |(; SQL statement:|\\. Check that the hostname.*|\\.)$", "");
    }
}

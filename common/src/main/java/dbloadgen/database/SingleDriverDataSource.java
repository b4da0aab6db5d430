package dbloadgen.database;

import static java.util.Objects.requireNonNullElse;

import dbloadgen.model.BadInputException;
import dbloadgen.model.ConnectionSettings;
import java.io.PrintWriter;
import java.sql.Connection;
import java.sql.Driver;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.sql.SQLFeatureNotSupportedException;
import java.util.List;
import java.util.Objects;
import java.util.Properties;
import javax.sql.DataSource;
import org.jspecify.annotations.Nullable;

/**
 * A data source for one JDBC driver. {@link DriverManager} would load all five bundled drivers, which slows startup.
 */
final class SingleDriverDataSource implements DataSource {
    private final Driver driver;
    private final ReadOnlyDialect dialect;
    private final List<String> hostUrls;
    private final boolean prefersWritable;

    /**
     * The index of the host that was last writable. Trying it first avoids the connect timeout of an unreachable host.
     */
    private volatile int writableIndex;

    private final Properties properties = new Properties();

    SingleDriverDataSource(ReadOnlyDialect dialect, ConnectionSettings settings, boolean prefersWritable) {
        String url = dialect.driverUrl(settings.url(), settings.driver());
        this.dialect = dialect;
        this.hostUrls = dialect.splitHosts(url);
        this.prefersWritable = prefersWritable;
        String className = requireNonNullElse(settings.driver(), dialect.driverClass());
        try {
            driver = className.isEmpty()
                    ? DriverManager.getDriver(url)
                    : Class.forName(className)
                            .asSubclass(Driver.class)
                            .getConstructor()
                            .newInstance();
            if (!driver.acceptsURL(url)) {
                throw new BadInputException(
                        "The driver " + className + " does not accept the URL " + settings.getRedactedUrl()
                                + ". Use a URL such as jdbc:postgresql://localhost:5432/name, or specify another driver.");
            }
        } catch (ReflectiveOperationException | ClassCastException | SQLException _) {
            throw new BadInputException(
                    className.isEmpty()
                            ? "No JDBC driver accepts the URL " + settings.getRedactedUrl()
                                    + ". Put its jar in the drivers directory."
                            : "The JDBC driver " + className
                                    + " cannot be loaded. Check the class name, and put its jar in the drivers directory.");
        }
        properties.putAll(dialect.getDriverProperties(url));
        if (settings.user() != null) {
            properties.setProperty("user", settings.user());
        }
        if (settings.password() != null) {
            properties.setProperty("password", settings.password());
        }
    }

    @Override
    public Connection getConnection() throws SQLException {
        return openConnection(true);
    }

    /**
     * Connects to the first host that responds. If {@code isWriter}, a read-only host is used only if no host is
     * writable.
     */
    Connection openConnection(boolean isWriter) throws SQLException {
        boolean seeksWritableHost = isWriter && prefersWritable && hostUrls.size() > 1;
        int firstIndex = seeksWritableHost ? writableIndex : 0;
        String readOnlyUrl = null;
        SQLException failure = null;
        for (int offset = 0; offset < hostUrls.size(); offset++) {
            int index = (firstIndex + offset) % hostUrls.size();
            try {
                Connection connection = connectToHost(hostUrls.get(index));
                if (!seeksWritableHost) {
                    return connection;
                }
                if (!closeIfReadOnly(connection)) {
                    writableIndex = index;
                    return connection;
                }
                readOnlyUrl = requireNonNullElse(readOnlyUrl, hostUrls.get(index));
            } catch (SQLException e) {
                failure = failure == null || dialect.classifyFailure(failure) == Failure.CONNECTION ? e : failure;
            }
        }
        if (readOnlyUrl == null) {
            throw Objects.requireNonNull(failure);
        }
        return connectToHost(readOnlyUrl);
    }

    private boolean closeIfReadOnly(Connection connection) throws SQLException {
        boolean readOnly = true;
        try {
            readOnly = new ServerProbe(new ReadSession(dialect, connection)).isReadOnly();
            return readOnly;
        } finally {
            if (readOnly) {
                connection.close();
            }
        }
    }

    private Connection connectToHost(String url) throws SQLException {
        Connection connection = driver.connect(url, properties);
        try (java.sql.Statement statement = connection.createStatement()) {
            for (String sql : dialect.getConnectionInitSql()) {
                statement.execute(sql);
            }
            dialect.configureConnection(connection);
            if (dialect instanceof Database || connection.getMetaData().supportsTransactions()) {
                connection.setAutoCommit(false);
            }
            return connection;
        } catch (SQLException e) {
            connection.close();
            throw e;
        }
    }

    @Override
    public Connection getConnection(String user, String password) throws SQLException {
        throw new SQLFeatureNotSupportedException();
    }

    @Override
    public @Nullable PrintWriter getLogWriter() {
        return null;
    }

    @Override
    public void setLogWriter(PrintWriter out) {}

    @Override
    public void setLoginTimeout(int seconds) {}

    @Override
    public int getLoginTimeout() {
        return 0;
    }

    @Override
    public java.util.logging.Logger getParentLogger() throws SQLFeatureNotSupportedException {
        throw new SQLFeatureNotSupportedException();
    }

    @Override
    public <T> T unwrap(Class<T> type) {
        return type.cast(this);
    }

    @Override
    public boolean isWrapperFor(Class<?> type) {
        return type.isInstance(this);
    }
}

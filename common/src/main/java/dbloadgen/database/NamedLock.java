package dbloadgen.database;

import static java.util.Objects.requireNonNull;

import java.sql.SQLException;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** An advisory lock, which the server releases at the latest when the session ends. A stateless session holds it in an open transaction, and must not be used meanwhile. */
public final class NamedLock implements AutoCloseable {
    private final ReadSession session;
    private final String name;
    private ServerAccess.@Nullable LockQueries queries;
    private boolean isHeld;

    public NamedLock(ReadSession session, String name) {
        this.session = session;
        this.name = name;
        this.queries = session.getDialect().getLockQueries();
    }

    boolean isSupported() {
        return queries != null;
    }

    /**
     * Returns false if another session holds the lock. Returns true if it was acquired, or if the server has no
     * advisory locks.
     */
    public boolean tryAcquire() throws SQLException {
        try {
            if (queries != null && session.isStateless()) {
                session.rollback();
                isHeld = session.queryRows(requireNonNull(queries.transactionLockQuery()), name)
                        .equals(List.of(List.of("1")));
            } else {
                isHeld = queries != null
                        && session.queryValue(queries.tryLockQuery(), name).equals(Optional.of("1"));
            }
        } catch (SQLException _) {
            // Galera clusters and some compatible servers lack the lock function. If the connection was lost, the
            // rollback throws.
            session.rollback();
            queries = null;
        }
        return isHeld || queries == null;
    }

    @Override
    public void close() throws SQLException {
        if (isHeld && queries != null) {
            session.rollback();
            if (!session.isStateless()) {
                session.queryValue(queries.unlockQuery(), name);
            }
        }
    }
}

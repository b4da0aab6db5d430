package dbloadgen.database;

import dbloadgen.model.ChangeKind;
import dbloadgen.model.Table;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Sends as plain batches the statements whose effect would end with a prepared statement, which SQL Server runs as a procedure. */
final class SqlServerSession extends Session {
    private static final Pattern SESSION_STATEMENT_PATTERN =
            Pattern.compile("(?is)(?:\\s|--[^\\n]*+|/\\*.*?\\*/)*+(?:SET|USE|CREATE\\s+TABLE\\s+#)\\b.*");

    private final Map<DmlTemplate, Boolean> identityByTemplate = new HashMap<>();

    SqlServerSession(Database database, Connection connection) {
        super(database, connection);
    }

    @Override
    protected long sendWrite(WriteBatch write) throws SQLException {
        Table table = write.template().getTable();
        if (write.template().getKind() != ChangeKind.INSERT
                || !identityByTemplate.computeIfAbsent(write.template(), _ -> table.hasIdentity())) {
            return super.sendWrite(write);
        }
        // IDENTITY_INSERT can be on for only one table per session.
        try (Statement statement = connection.createStatement()) {
            statement.execute("SET IDENTITY_INSERT " + database.quoteName(table) + " ON");
            try {
                return super.sendWrite(write);
            } finally {
                statement.execute("SET IDENTITY_INSERT " + database.quoteName(table) + " OFF");
            }
        }
    }

    @Override
    protected ScriptChannel createScriptChannel() {
        return new ScriptChannel(this) {
            // The isolation level to restore, since that of a BEGIN would last beyond its transaction.

            private @Nullable Integer previousIsolation;

            @Override
            protected boolean needsPlainStatement(ParameterizedSql sql) throws SQLException {
                if (sql.beginsTransaction()
                        && previousIsolation == null
                        && !sql.toJdbcSql().isEmpty()) {
                    previousIsolation = connection.getTransactionIsolation();
                }
                return sql.getFragments().size() == 1
                        && SESSION_STATEMENT_PATTERN.matcher(sql.toJdbcSql()).matches();
            }

            @Override
            protected void sendStatements(
                    List<ParameterizedSql.BoundStatement> statements,
                    ParameterizedSql.PipelineEnd pipelineEnd,
                    ParameterizedSql.ResultHandler resultHandler)
                    throws SQLException {
                super.sendStatements(statements, pipelineEnd, resultHandler);
                if (pipelineEnd != ParameterizedSql.PipelineEnd.NONE && previousIsolation != null) {
                    connection.setTransactionIsolation(previousIsolation);
                    previousIsolation = null;
                }
            }
        };
    }
}

package dbloadgen.database.mysql;

import static java.util.Objects.requireNonNullElse;
import static java.util.stream.Collectors.joining;

import com.mysql.cj.jdbc.StatementImpl;
import dbloadgen.database.ParameterizedSql;
import dbloadgen.database.ScriptChannel;
import dbloadgen.database.Session;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;

/** Sends a pipeline's statements and its commit as one multi-statement query. */
final class MySqlScriptChannel extends ScriptChannel {
    private record MultiStatement(List<ParameterizedSql> statements, ParameterizedSql.PipelineEnd pipelineEnd) {}

    private static final int MAX_CACHED_STATEMENTS = 256;

    private static final Pattern NUMBER_PATTERN = Pattern.compile("(?<=[: ])\\d+");

    private final Connection connection;
    private final Map<MultiStatement, PreparedStatement> statementCache = new HashMap<>();

    MySqlScriptChannel(Session session, Connection connection) {
        super(session);
        this.connection = connection;
    }

    @Override
    public boolean reportsUpsertUpdates() {
        return true;
    }

    /** The reply to a statement with several rows has a message, in the server's language, with the numbers of records, duplicates and warnings. */
    @Override
    protected long countUpsertUpdates(Statement statement) throws SQLException {
        String message =
                statement.unwrap(StatementImpl.class).getResultSetInternal().getServerInfo();
        return NUMBER_PATTERN
                .matcher(requireNonNullElse(message, ""))
                .results()
                .skip(1)
                .findFirst()
                .map(number -> Long.parseLong(number.group()))
                .orElse(statement.getLargeUpdateCount() / 2);
    }

    @Override
    protected void sendStatements(
            List<ParameterizedSql.BoundStatement> boundStatements,
            ParameterizedSql.PipelineEnd pipelineEnd,
            ParameterizedSql.ResultHandler resultHandler)
            throws SQLException {
        boolean commits = pipelineEnd == ParameterizedSql.PipelineEnd.COMMIT
                || pipelineEnd == ParameterizedSql.PipelineEnd.IMPLICIT;
        if (hasTimeout && !boundStatements.isEmpty() && commits) {
            // A cancelled SLEEP or GET_LOCK returns normally, so a COMMIT in the same query would still execute.
            sendStatements(boundStatements, ParameterizedSql.PipelineEnd.NONE, resultHandler);
            super.sendStatements(List.of(), pipelineEnd, resultHandler);
            return;
        }
        MultiStatement multiStatement = new MultiStatement(
                boundStatements.stream()
                        .map(ParameterizedSql.BoundStatement::sql)
                        .toList(),
                pipelineEnd);
        // A procedure call returns any number of results, which cannot be distinguished from those of the next
        // statement.
        PreparedStatement statement = statementCache.get(multiStatement);
        if (statement == null
                && (boundStatements.isEmpty()
                        || multiStatement.statements().stream()
                                .anyMatch(sql -> sql.toJdbcSql().matches("(?is)call\\b.*")))) {
            super.sendStatements(boundStatements, pipelineEnd, resultHandler);
            return;
        }
        boolean isCached = statement != null
                || (statementCache.size() < MAX_CACHED_STATEMENTS
                        && multiStatement.statements().stream().allMatch(ParameterizedSql::isReusable));
        statement = statement != null ? statement : connection.prepareStatement(buildSql(multiStatement));
        if (isCached) {
            statementCache.put(multiStatement, statement);
        }
        try {
            setFetchSize(statement, resultHandler);
            int offset = 0;
            for (ParameterizedSql.BoundStatement boundStatement : boundStatements) {
                offset = bindParameters(statement, offset, boundStatement);
            }
            if (commits) {
                markCommitInDoubt();
            }
            boolean hasRows = executePrepared(statement);
            for (int i = 0; i < boundStatements.size(); i++) {
                readResult(statement, hasRows, i, resultHandler);
                hasRows = statement.getMoreResults();
            }
        } finally {
            if (!isCached) {
                statement.close();
            }
        }
    }

    private static String buildSql(MultiStatement multiStatement) {
        String terminator = switch (multiStatement.pipelineEnd()) {
            case NONE -> "";
            case ROLLBACK -> ";ROLLBACK";
            default -> ";COMMIT";
        };
        return multiStatement.statements().stream()
                        .map(sql -> sql.toJdbcSql().isEmpty() ? "BEGIN" : sql.toJdbcSql())
                        .collect(joining(";"))
                + terminator;
    }
}

package dbloadgen.database.postgres;

import static java.nio.charset.StandardCharsets.UTF_8;

import dbloadgen.database.ParameterizedSql;
import dbloadgen.database.ScriptChannel;
import dbloadgen.database.postgres.QueryPipeline.CachedQuery;
import dbloadgen.model.ScriptExecution;
import dbloadgen.model.ValueText;
import java.math.BigDecimal;
import java.nio.ByteBuffer;
import java.sql.SQLException;
import java.sql.SQLWarning;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.postgresql.core.BaseConnection;
import org.postgresql.core.Field;
import org.postgresql.core.Oid;
import org.postgresql.core.ParameterList;
import org.postgresql.core.Query;
import org.postgresql.core.QueryExecutor;
import org.postgresql.core.ResultCursor;
import org.postgresql.core.ResultHandlerBase;
import org.postgresql.core.Tuple;

/**
 * Pipelines a script's statements, including its own BEGIN, in one round trip. Each reusable statement is prepared
 * once.
 */
final class PostgresScriptChannel extends ScriptChannel {
    /**
     * An integer is bound as int4 if it fits, like a literal. A parameter that has needed int8 stays int8, so that the
     * plan remains valid.
     */
    private record PreparedQuery(CachedQuery cachedQuery, BitSet int8Parameters) {}

    private final QueryPipeline pipeline;
    private final Map<ParameterizedSql, PreparedQuery> queryCache = new HashMap<>();
    private final CachedQuery commitQuery;
    private final CachedQuery rollbackQuery;
    private final int queryFlags;

    private final PostgresSession postgresSession;
    private @Nullable CachedQuery transactionIdQuery;

    PostgresScriptChannel(PostgresSession session, BaseConnection driverConnection) {
        super(session);
        postgresSession = session;
        pipeline = new QueryPipeline(driverConnection.getQueryExecutor());
        commitQuery = pipeline.createCachedQuery("COMMIT", 0);
        rollbackQuery = pipeline.createCachedQuery("ROLLBACK", 0);
        queryFlags = QueryExecutor.QUERY_SUPPRESS_BEGIN
                | QueryExecutor.QUERY_BOTH_ROWS_AND_STATUS
                | QueryExecutor.QUERY_NO_BINARY_TRANSFER
                | (driverConnection.getPrepareThreshold() == 0 ? QueryExecutor.QUERY_ONESHOT : 0);
    }

    @Override
    protected void sendStatements(
            List<ParameterizedSql.BoundStatement> boundStatements,
            ParameterizedSql.PipelineEnd pipelineEnd,
            ParameterizedSql.ResultHandler resultHandler)
            throws SQLException {
        List<PreparedQuery> preparedQueries = new ArrayList<>(boundStatements.size());
        List<CachedQuery> queries = new ArrayList<>(boundStatements.size() + 1);
        for (ParameterizedSql.BoundStatement boundStatement : boundStatements) {
            preparedQueries.add(getPreparedQuery(boundStatement));
            queries.add(preparedQueries.getLast().cachedQuery());
        }
        boolean commits = pipelineEnd == ParameterizedSql.PipelineEnd.COMMIT
                || pipelineEnd == ParameterizedSql.PipelineEnd.IMPLICIT;
        boolean commitsSeparately =
                commits && !resultHandler.discardsRows() && tracksTransactionIds && resultHandler.changesRows();
        if (commitsSeparately) {
            queries.add(getTransactionIdQuery());
        } else if (pipelineEnd == ParameterizedSql.PipelineEnd.COMMIT) {
            queries.add(commitQuery);
        } else if (pipelineEnd == ParameterizedSql.PipelineEnd.ROLLBACK) {
            queries.add(rollbackQuery);
        }
        // Only the simple protocol lets the driver discard rows without limiting their number.
        boolean isSimple = resultHandler.discardsRows() || protocol == ScriptExecution.Protocol.SIMPLE;
        Query pipelineQuery = isSimple ? joinQueries(boundStatements, queries) : pipeline.combineQueries(queries);
        int flags = selectFlags(boundStatements, isSimple, resultHandler.discardsRows());
        ParameterList parameters = pipelineQuery.createParameterList();
        bindParameters(parameters, boundStatements, preparedQueries);
        if (commits && !commitsSeparately) {
            markCommitInDoubt();
        }
        PipelineResultHandler handler = new PipelineResultHandler(boundStatements.size(), resultHandler);
        // Statements outside the script's own transaction need the driver's BEGIN to stay uncommitted.
        boolean needsBegin = commitsSeparately && pipelineEnd == ParameterizedSql.PipelineEnd.IMPLICIT;
        pipeline.executor()
                .execute(
                        pipelineQuery,
                        parameters,
                        handler,
                        0,
                        0,
                        needsBegin ? flags & ~QueryExecutor.QUERY_SUPPRESS_BEGIN : flags);
        if (commitsSeparately) {
            commitTransaction(handler.transactionId, resultHandler);
        }
    }

    private void commitTransaction(String transactionId, ParameterizedSql.ResultHandler resultHandler)
            throws SQLException {
        checkCancelled();
        markCommitInDoubt(postgresSession.getCommitLog().toTransactionId(transactionId));
        pipeline.executor()
                .execute(
                        commitQuery.query(),
                        commitQuery.query().createParameterList(),
                        new PipelineResultHandler(0, resultHandler),
                        0,
                        0,
                        queryFlags);
    }

    private int selectFlags(
            List<ParameterizedSql.BoundStatement> boundStatements, boolean isSimple, boolean discardsRows) {
        int flags = queryFlags
                | (isSimple ? QueryExecutor.QUERY_EXECUTE_AS_SIMPLE : 0)
                | (discardsRows ? QueryExecutor.QUERY_NO_RESULTS : 0);
        for (ParameterizedSql.BoundStatement boundStatement : boundStatements) {
            flags |= boundStatement.sql().isReusable() ? 0 : QueryExecutor.QUERY_ONESHOT;
        }
        return flags;
    }

    /** Returns one simple query for all {@code queries}. Only a statement that is sent alone has parameters. */
    private Query joinQueries(List<ParameterizedSql.BoundStatement> boundStatements, List<CachedQuery> queries) {
        return pipeline.createSimpleQuery(
                boundStatements.size() == 1 && queries.size() == 1
                        ? boundStatements.getFirst().sql().getFragments()
                        : List.of(queries.stream()
                                .map(query -> query.nativeQuery().nativeSql)
                                .collect(Collectors.joining(";"))));
    }

    private void bindParameters(
            ParameterList parameters,
            List<ParameterizedSql.BoundStatement> boundStatements,
            List<PreparedQuery> preparedQueries)
            throws SQLException {
        int pipelineIndex = 0;
        for (int i = 0; i < boundStatements.size(); i++) {
            @Nullable Object[] values = boundStatements.get(i).values();
            for (int parameterIndex = 0; parameterIndex < values.length; parameterIndex++) {
                bindParameter(
                        parameters,
                        ++pipelineIndex,
                        values[parameterIndex],
                        preparedQueries.get(i).int8Parameters(),
                        parameterIndex);
            }
        }
    }

    private CachedQuery getTransactionIdQuery() {
        if (transactionIdQuery == null) {
            transactionIdQuery =
                    pipeline.createCachedQuery(postgresSession.getCommitLog().buildTransactionIdQuery(), 0);
        }
        return transactionIdQuery;
    }

    private PreparedQuery getPreparedQuery(ParameterizedSql.BoundStatement boundStatement) {
        return boundStatement.sql().isReusable()
                ? queryCache.computeIfAbsent(boundStatement.sql(), _ -> prepareQuery(boundStatement))
                : prepareQuery(boundStatement);
    }

    private PreparedQuery prepareQuery(ParameterizedSql.BoundStatement boundStatement) {
        return new PreparedQuery(
                pipeline.createCachedQuery(
                        boundStatement.sql().renderSql(parameterIndex -> "$" + (parameterIndex + 1)),
                        boundStatement.values().length),
                new BitSet());
    }

    private void bindParameter(
            ParameterList parameters,
            int pipelineIndex,
            @Nullable Object value,
            BitSet int8Parameters,
            int parameterIndex)
            throws SQLException {
        if (value == null) {
            parameters.setNull(pipelineIndex, Oid.UNSPECIFIED);
        } else if (protocol.bindsAllVariables() && !(value instanceof byte[])) {
            // pgbench leaves the type of each parameter to the server.
            parameters.setStringParameter(pipelineIndex, ValueText.formatValue(value), Oid.UNSPECIFIED);
        } else if (value instanceof Long number) {
            int8Parameters.set(parameterIndex, int8Parameters.get(parameterIndex) || number != number.intValue());
            if (int8Parameters.get(parameterIndex)) {
                parameters.setBinaryParameter(
                        pipelineIndex,
                        ByteBuffer.allocate(Long.BYTES).putLong(number).array(),
                        Oid.INT8);
            } else {
                parameters.setIntParameter(pipelineIndex, number.intValue());
            }
        } else if (value instanceof byte[] bytes) {
            parameters.setBytea(pipelineIndex, bytes, 0, bytes.length);
        } else {
            int typeOid = switch (ParameterizedSql.inferType(value).getFamily()) {
                case DECIMAL -> Oid.NUMERIC;
                case BOOLEAN -> Oid.BOOL;
                default -> Oid.UNSPECIFIED;
            };
            parameters.setStringParameter(pipelineIndex, ValueText.formatValue(value), typeOid);
        }
    }

    /** The driver reports each statement's rows, if any, before its command status. */
    private static final class PipelineResultHandler extends ResultHandlerBase {
        private final int statementCount;
        private final ParameterizedSql.ResultHandler resultHandler;
        private int statementIndex;
        private String transactionId = "";

        PipelineResultHandler(int statementCount, ParameterizedSql.ResultHandler resultHandler) {
            this.statementCount = statementCount;
            this.resultHandler = resultHandler;
        }

        @Override
        public void handleWarning(SQLWarning warning) {}

        @Override
        public void handleResultRows(Query query, Field[] fields, List<Tuple> rows, @Nullable ResultCursor cursor) {
            if (statementIndex == statementCount) {
                transactionId =
                        new String(Objects.requireNonNull(rows.getFirst().get(0)), UTF_8);
                return;
            } else if (!resultHandler.needsRows(statementIndex)) {
                return;
            }
            resultHandler.onColumns(
                    statementIndex, Stream.of(fields).map(Field::getColumnLabel).toList());
            for (Tuple row : rows) {
                @Nullable Object[] values = new Object[fields.length];
                for (int i = 0; i < values.length; i++) {
                    byte[] bytes = row.get(i);
                    values[i] = bytes == null ? null : parseValue(new String(bytes, UTF_8), fields[i].getOID());
                }
                resultHandler.onRow(statementIndex, values);
            }
        }

        private static Object parseValue(String text, int typeOid) {
            return switch (typeOid) {
                case Oid.INT2, Oid.INT4, Oid.INT8 -> Long.valueOf(text);
                case Oid.FLOAT4, Oid.FLOAT8 -> Double.valueOf(text);
                case Oid.NUMERIC -> Character.isDigit(text.charAt(text.length() - 1)) ? new BigDecimal(text) : text;
                case Oid.BOOL -> text.equals("t");
                default -> text;
            };
        }

        @Override
        public void handleCommandStatus(String status, long rowCount, long oid) {
            if (statementIndex < statementCount) {
                resultHandler.onComplete(statementIndex++, rowCount);
            }
        }
    }
}

package dbloadgen.database.postgres;

import dbloadgen.database.DmlTemplate;
import dbloadgen.database.Session;
import dbloadgen.database.WriteBatch;
import dbloadgen.database.postgres.QueryPipeline.CachedQuery;
import dbloadgen.model.ChangeKind;
import dbloadgen.model.Table;
import java.sql.SQLException;
import java.util.HashMap;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import org.postgresql.core.ParameterList;
import org.postgresql.core.Query;
import org.postgresql.core.ResultHandler;

/** One session's prepared statements for writes, and the binding of their rows as binary scalars or arrays. */
final class PreparedWrites {
    private record PreparedWrite(
            PostgresStatements sqlBuilder, CachedQuery singleRowQuery, CachedQuery multiRowQuery) {}

    private final Session session;
    private final QueryPipeline queryPipeline;
    private final CachedQuery commitQuery;
    private final Map<DmlTemplate, PreparedWrite> writeCache = new HashMap<>();

    /** A schema change yields a new instance of the table, whose types are then queried again. */
    private final IdentityHashMap<Table, Map<String, String>> actualTypesByTable = new IdentityHashMap<>();

    private final BinaryRowEncoder encoder = new BinaryRowEncoder();

    PreparedWrites(Session session, QueryPipeline queryPipeline) {
        this.session = session;
        this.queryPipeline = queryPipeline;
        this.commitQuery = queryPipeline.createCachedQuery("COMMIT", 0);
    }

    CachedQuery getCommitQuery() {
        return commitQuery;
    }

    PostgresStatements getSqlBuilder(DmlTemplate template) throws SQLException {
        return getPreparedWrite(template).sqlBuilder();
    }

    /** Returns the statement for {@code write}. The first call for a table queries the catalog, and leaves the transaction open. */
    CachedQuery getQuery(WriteBatch write) throws SQLException {
        PreparedWrite preparedWrite = getPreparedWrite(write.template());
        return write.rows().size() == 1 ? preparedWrite.singleRowQuery() : preparedWrite.multiRowQuery();
    }

    /** Executes {@code queries} in one round trip. Those with parameters must be the statements of {@code writes}, in order. */
    void executeQueries(List<CachedQuery> queries, List<WriteBatch> writes, ResultHandler handler, int flags)
            throws SQLException {
        Query pipelineQuery = queryPipeline.combineQueries(queries);
        ParameterList parameters = pipelineQuery.createParameterList();
        int index = 1;
        for (WriteBatch write : writes) {
            index = bindWrite(write, parameters, index);
        }
        queryPipeline.executor().execute(pipelineQuery, parameters, handler, 0, 0, flags);
    }

    /** Binds the rows of {@code write} from {@code firstIndex} on, and returns the index of the next parameter. */
    private int bindWrite(WriteBatch write, ParameterList parameters, int firstIndex) throws SQLException {
        WireType[] types = getSqlBuilder(write.template()).getWireTypes();
        @Nullable Object[][] rows = write.rows().toArray(new Object[0][]);
        for (int fieldIndex = 0; fieldIndex < types.length; fieldIndex++) {
            WireType type = types[fieldIndex];
            Object value = rows[0][fieldIndex];
            if (rows.length > 1) {
                parameters.setBinaryParameter(
                        firstIndex + fieldIndex, encoder.encodeArray(rows, fieldIndex, type), type.getArrayOid());
            } else if (value == null) {
                parameters.setNull(firstIndex + fieldIndex, type.getOid());
            } else {
                parameters.setBinaryParameter(
                        firstIndex + fieldIndex, encoder.encodeScalar(value, type), type.getOid());
            }
        }
        return firstIndex + types.length;
    }

    private PreparedWrite getPreparedWrite(DmlTemplate template) throws SQLException {
        PreparedWrite preparedWrite = writeCache.get(template);
        return preparedWrite != null ? preparedWrite : prepareWrite(template);
    }

    private PreparedWrite prepareWrite(DmlTemplate template) throws SQLException {
        PostgresStatements sqlBuilder =
                new PostgresStatements(session.getDatabase(), template, getActualTypes(template.getTable()));
        PreparedWrite preparedWrite = new PreparedWrite(
                sqlBuilder,
                prepareQuery(sqlBuilder.buildSingleRowSql(), template),
                prepareQuery(sqlBuilder.buildMultiRowSql(), template));
        writeCache.put(template, preparedWrite);
        return preparedWrite;
    }

    private CachedQuery prepareQuery(String sql, DmlTemplate template) throws SQLException {
        return queryPipeline.createCachedQuery(
                template.getKind() == ChangeKind.INSERT ? sql : session.excludeChildTables(sql, template.getTable()),
                template.getFields().size());
    }

    private Map<String, String> getActualTypes(Table table) throws SQLException {
        Map<String, String> types = actualTypesByTable.get(table);
        if (types == null) {
            types = new HashMap<>();
            for (List<String> row : session.queryRows(
                    "SELECT attname, format_type(atttypid, -1) FROM pg_attribute WHERE attrelid = ?::text::regclass AND attnum > 0",
                    session.getDatabase().quoteName(table))) {
                types.put(row.getFirst(), row.getLast());
            }
            actualTypesByTable.put(table, types);
        }
        return types;
    }
}

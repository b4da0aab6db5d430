package dbloadgen.database.postgres;

import static java.util.Objects.requireNonNull;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.postgresql.core.NativeQuery;
import org.postgresql.core.Query;
import org.postgresql.core.QueryExecutor;
import org.postgresql.core.SqlCommand;

/**
 * Combines prepared statements into one round trip through the driver's query executor. JDBC can send different
 * statements in one round trip only as one SQL string, which the server would have to plan again for every order and
 * number of statements.
 */
record QueryPipeline(QueryExecutor executor) {
    /** A statement's SQL, and the driver's handle to its server-side prepared statement. */
    record CachedQuery(NativeQuery nativeQuery, Query query) {}

    CachedQuery createCachedQuery(String sql, int parameterCount) {
        NativeQuery nativeQuery = new NativeQuery(sql, new int[parameterCount], false, SqlCommand.BLANK);
        return new CachedQuery(nativeQuery, executor.wrap(List.of(nativeQuery)));
    }

    /** Returns a query that knows where its parameters are, so that the driver can replace them with literals for the simple protocol. */
    Query createSimpleQuery(List<String> fragments) {
        StringBuilder sql = new StringBuilder(fragments.getFirst());
        int[] positions = new int[fragments.size() - 1];
        for (int i = 0; i < positions.length; i++) {
            positions[i] = sql.length();
            sql.append('$').append(i + 1).append(fragments.get(i + 1));
        }
        return executor.wrap(List.of(new NativeQuery(sql.toString(), positions, true, SqlCommand.BLANK)));
    }

    /** Returns the driver's composite query, with its subqueries replaced by the already prepared {@code queries}. */
    Query combineQueries(List<CachedQuery> queries) {
        if (queries.size() == 1) {
            return queries.getFirst().query();
        }
        List<NativeQuery> nativeQueries = new ArrayList<>(queries.size());
        queries.forEach(query -> nativeQueries.add(query.nativeQuery()));
        Query compositeQuery = executor.wrap(nativeQueries);
        Arrays.setAll(
                requireNonNull(compositeQuery.getSubqueries()),
                i -> queries.get(i).query());
        return compositeQuery;
    }
}

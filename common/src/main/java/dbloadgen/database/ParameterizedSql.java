package dbloadgen.database;

import dbloadgen.model.ColumnType;
import dbloadgen.model.GenericType;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.util.List;
import java.util.function.IntFunction;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * A script's SQL statement with parameter placeholders. Sessions cache prepared statements by the identity of this
 * object.
 */
public final class ParameterizedSql {
    /** A statement with its parameter values. */
    @SuppressWarnings("ArrayRecordComponent")
    public record BoundStatement(
            ParameterizedSql sql, @Nullable Object[] values) {}

    /** What happens to the transaction after the last statement of a pipeline. */
    public enum PipelineEnd {
        /** The transaction remains open. */
        NONE,
        /** The statements are outside any explicit transaction of the script, and are committed. */
        IMPLICIT,
        COMMIT,
        ROLLBACK
    }

    /** Receives the result of each statement of a pipeline, identified by its 0-based index. */
    public interface ResultHandler {
        /** If this returns false, the statement's rows are read and discarded. */
        boolean needsRows(int statementIndex);

        /** Returns whether the pipeline is one query whose rows must be discarded as they arrive. */
        boolean discardsRows();

        /** Returns whether the statement's result is to be passed to {@link #onUpsert} as well. */
        boolean isUpsert(int statementIndex);

        void onUpsert(int statementIndex, long insertCount, long updateCount);

        /** Returns whether the open transaction has a statement that changes rows, including those of this pipeline. */
        boolean changesRows();

        void onColumns(int statementIndex, List<String> columnNames);

        /** Receives one result row. Integers are passed as {@link Long}. */
        void onRow(int statementIndex, @Nullable Object[] values);

        /** Receives the number of rows that the statement changed or returned. */
        void onComplete(int statementIndex, long rowCount);
    }

    private static final Pattern ISOLATION_PATTERN =
            Pattern.compile("(?i)isolation\\s+level\\s+(serializable|repeatable\\s+read|read\\s+\\w+)");

    private final List<String> fragments;
    private final boolean beginsTransaction;
    private final boolean reusable;

    /**
     * Creates a statement from its SQL fragments.
     *
     * @param fragments the SQL text, with one parameter between each two consecutive elements
     * @param beginsTransaction whether the statement begins a transaction
     * @param reusable whether the statement will be executed again, so that caching it is worthwhile
     */
    public ParameterizedSql(List<String> fragments, boolean beginsTransaction, boolean reusable) {
        this.fragments = List.copyOf(fragments);
        this.beginsTransaction = beginsTransaction;
        this.reusable = reusable;
    }

    /** Returns a reusable statement without parameters. */
    public static BoundStatement bindConstant(String sql) {
        return new BoundStatement(new ParameterizedSql(List.of(sql), false, true), new Object[0]);
    }

    /** Returns the text between the parameters. */
    public List<String> getFragments() {
        return fragments;
    }

    /** Returns the SQL, with the result of {@code placeholderForIndex} at each 0-based parameter index. */
    public String renderSql(IntFunction<String> placeholderForIndex) {
        StringBuilder sql = new StringBuilder(fragments.getFirst());
        for (int i = 1; i < fragments.size(); i++) {
            sql.append(placeholderForIndex.apply(i - 1)).append(fragments.get(i));
        }
        return sql.toString();
    }

    /**
     * Returns the SQL for JDBC, which begins transactions implicitly. A BEGIN without an isolation level yields an
     * empty string.
     */
    public String toJdbcSql() {
        if (!beginsTransaction) {
            return renderSql(_ -> "?");
        }
        Matcher isolationMatcher = ISOLATION_PATTERN.matcher(fragments.getFirst());
        return isolationMatcher.find() ? "SET TRANSACTION " + isolationMatcher.group() : "";
    }

    boolean beginsTransaction() {
        return beginsTransaction;
    }

    public boolean isReusable() {
        return reusable;
    }

    /** Returns the type with which {@code value} is bound when there is no column to take it from. */
    public static ColumnType inferType(@Nullable Object value) {
        GenericType type = value instanceof byte[]
                ? GenericType.BLOB
                : value instanceof LocalDateTime
                        ? GenericType.DATETIME
                        : value instanceof LocalTime
                                ? GenericType.TIME
                                : value instanceof LocalDate
                                        ? GenericType.DATE
                                        : value instanceof Boolean ? GenericType.BOOLEAN : GenericType.CLOB;
        return ColumnType.fromGeneric(value instanceof Number ? GenericType.NUMERIC : type);
    }
}

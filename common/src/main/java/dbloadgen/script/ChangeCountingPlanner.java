package dbloadgen.script;

import dbloadgen.database.ParameterizedSql;
import dbloadgen.database.Session;
import dbloadgen.language.Instruction;
import dbloadgen.language.StatementInfo;
import dbloadgen.model.ChangeKind;
import java.sql.SQLException;
import java.util.ArrayDeque;
import java.util.Collections;
import java.util.Deque;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Chooses how to count each statement's changes, from its text and from the routines in the catalog. */
final class ChangeCountingPlanner {
    private static final Pattern WRITE_PATTERN =
            Pattern.compile("\\b(insert|(?<!for\\s)update|delete|merge|replace\\s+into|execute|call)\\b");

    /** The statistics include work that was rolled back, and cannot be read around a commit. */
    private static final Pattern TRANSACTION_CONTROL_PATTERN =
            Pattern.compile("\\b(exception\\s+when|rollback|commit|truncate)\\b");

    private static final Pattern DDL_PATTERN =
            Pattern.compile("(?i)(create|alter|drop|truncate|rename|grant|revoke|lock|analyze|optimize)\\b.*");
    private static final String VIEW_PREFIX = "view ";
    private static final Pattern UPSERT_PATTERN = Pattern.compile("\\bon\\s+conflict\\b");
    private static final Pattern DELETE_PATTERN = Pattern.compile("\\bdelete\\b");

    /** Such code can write a table that it does not name as one word, or that does not exist yet. */
    private static final Pattern DYNAMIC_PATTERN =
            Pattern.compile("\\b(execute|create|drop|alter|language)\\b|\"\\w+[^\\w\"][^\"]*\"|\\w\\$\\w");

    private final Session session;

    /** The code of the user's routines that may write, by name, both in lower case. */
    private final Map<String, String> routines = new HashMap<>();

    ChangeCountingPlanner(Session session) throws SQLException {
        this.session = session;
        String query = session.getDatabase().getRoutinesQuery();
        for (List<String> row : query == null ? List.<List<String>>of() : session.queryRows(query)) {
            routines.merge(
                    row.getFirst().toLowerCase(Locale.ROOT),
                    row.getLast().toLowerCase(Locale.ROOT),
                    (first, second) -> first + "\n" + second);
        }
        session.rollback();
    }

    ChangeCounting planCounting(Instruction.Sql sql) throws SQLException {
        StatementInfo info = sql.info();
        boolean isDdl = DDL_PATTERN.matcher(sql.summary()).matches() && info.effect() == StatementInfo.Effect.PLAIN;
        if (isDdl) {
            return session.getDatabase().hasTransactionalDdl() || info.words().contains("temporary")
                    ? new ChangeCounting.None()
                    : new ChangeCounting.ImplicitCommit();
        }
        String routineCode = collectCode(info);
        boolean isIndirect = info.effect() == StatementInfo.Effect.INDIRECT
                || WRITE_PATTERN.matcher(routineCode).find();
        if (!isIndirect && info.effect() == StatementInfo.Effect.PLAIN) {
            ChangeKind kind = ChangeCounting.toChangeKind(info);
            return kind == null ? new ChangeCounting.None() : new ChangeCounting.ByRowCount(kind);
        } else if (!isIndirect
                && info.effect() == StatementInfo.Effect.UPSERT
                && session.getScriptChannel().reportsUpsertUpdates()) {
            return new ChangeCounting.ByUpsertReply();
        }

        String clause = !isIndirect && acceptsReturningClause(sql)
                ? session.buildUpsertReturningClause(info.targetName())
                : null;
        return clause == null ? planStatistics(sql, routineCode, isIndirect) : new ChangeCounting.ByReturning(clause);
    }

    /** Excludes an upsert of a query's rows, which could return too many. */
    private static boolean acceptsReturningClause(Instruction.Sql sql) {
        return sql.info().effect() == StatementInfo.Effect.UPSERT
                && !sql.template().hasNamePlaceholder()
                && sql.capture() == null
                && Collections.disjoint(sql.info().words(), Set.of("returning", "select"));
    }

    private ChangeCounting planStatistics(Instruction.Sql sql, String routineCode, boolean isIndirect)
            throws SQLException {
        StatementInfo info = sql.info();
        String text = String.join(" ", sql.template().fragments()).toLowerCase(Locale.ROOT);
        String code = routineCode + "\n" + text;
        boolean hasUpsert = UPSERT_PATTERN.matcher(code).find();
        if (isIndirect && TRANSACTION_CONTROL_PATTERN.matcher(code).find()) {
            return new ChangeCounting.Unavailable("its code can commit, truncate or undo changes by itself");
        } else if (hasUpsert
                && (isIndirect || info.effect() != StatementInfo.Effect.UPSERT)
                && DELETE_PATTERN.matcher(code).find()) {
            return new ChangeCounting.Unavailable(
                    "the server's statistics do not tell its deletes from those of its ON CONFLICT");
        }
        boolean namesItsTables =
                !DYNAMIC_PATTERN.matcher(code).find() && !sql.template().hasNamePlaceholder();
        String query = session.buildTableStatisticsQuery(
                !namesItsTables
                        ? Set.of()
                        : Stream.concat(
                                        splitWords(code).stream(),
                                        Stream.of(info.targetName().toLowerCase(Locale.ROOT)))
                                .collect(Collectors.toSet()));
        return query == null
                ? new ChangeCounting.Unavailable("the server does not report which rows it changes")
                : new ChangeCounting.ByStatistics(ParameterizedSql.bindConstant(query), hasUpsert);
    }

    /** Returns the code of the routines and views that a statement uses, and of all that those name. */
    private String collectCode(StatementInfo info) {
        Map<String, String> remaining = new HashMap<>(routines);
        Deque<String> pendingNames = new ArrayDeque<>(info.calledNames());
        info.words().forEach(word -> pendingNames.add(VIEW_PREFIX + word));
        StringBuilder code = new StringBuilder();
        while (!pendingNames.isEmpty()) {
            String body = remaining.remove(pendingNames.pop());
            if (body != null) {
                code.append(body).append('\n');
                splitWords(body).forEach(word -> pendingNames.addAll(List.of(word, VIEW_PREFIX + word)));
            }
        }
        return code.toString();
    }

    private static List<String> splitWords(String code) {
        return List.of(code.split("[^\\p{L}\\d_]+"));
    }
}

package dbloadgen.script;

import dbloadgen.database.Database;
import dbloadgen.database.ParameterizedSql;
import dbloadgen.language.EvaluationContext;
import dbloadgen.language.Instruction;
import dbloadgen.language.SqlTemplate;
import dbloadgen.language.StatementClassifier;
import dbloadgen.language.StatementInfo;
import dbloadgen.model.ScriptExecution.Protocol;
import dbloadgen.model.Workload;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.UnaryOperator;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** One SQL statement of a script, translated for one database. All workers share one instance. */
final class ScriptStatement {
    /** The statement with some variables pasted in, and the table that it then writes. */
    record Variant(ParameterizedSql sql, String table) {}

    /** One execution. */
    record Execution(ParameterizedSql.BoundStatement boundStatement, String table) {}

    private enum ResultSize {
        UNKNOWN,
        SMALL,
        LARGE
    }

    /** Further variants are parsed by the server each time, instead of being prepared. */
    private static final int MAX_PREPARED_VARIANTS = 64;

    private static final int MAX_BUFFERED_ROWS = 1_000;

    final Instruction.Sql instruction;
    final ChangeCounting counting;

    private final Database database;
    private final Workload workload;
    private final Protocol protocol;
    private final UnaryOperator<String> identifierQuoter;
    private final Map<List<String>, Variant> variantsByFragments = new ConcurrentHashMap<>();

    /** The variant in which each variable is a parameter, or null if one cannot be. */
    private final @Nullable Variant boundVariant;

    private final String declaredTable;
    private final boolean hasVariableName;
    private volatile ResultSize resultSize = ResultSize.UNKNOWN;

    ScriptStatement(
            Instruction.Sql instruction,
            ChangeCounting counting,
            Database database,
            Workload workload,
            Protocol protocol,
            UnaryOperator<String> identifierQuoter) {
        this.identifierQuoter = identifierQuoter;
        this.instruction = instruction;
        this.counting = counting;
        this.database = database;
        this.workload = workload;
        this.protocol = protocol;
        SqlTemplate template = instruction.template();
        hasVariableName = template.hasNamePlaceholder();
        declaredTable = resolveTable(instruction.info());
        boundVariant = template.placeholders().stream()
                        .allMatch(placeholder ->
                                placeholder.position() == SqlTemplate.Position.PARAMETER && protocol != Protocol.SIMPLE)
                ? getVariant(template.fragments())
                : null;
    }

    /** Returns the table that the statement is known to write before it runs. */
    Optional<String> findWrittenTable() {
        return Optional.of(declaredTable)
                .filter(_ -> ChangeCounting.toChangeKind(instruction.info()) != null && !hasVariableName);
    }

    private String resolveTable(StatementInfo info) {
        return workload.tables().stream()
                .map(workloadTable -> workloadTable.table().name())
                .filter(info.targetName()::equalsIgnoreCase)
                .findFirst()
                .orElse(info.targetName());
    }

    Execution bindVariables(EvaluationContext context) {
        if (boundVariant != null) {
            List<SqlTemplate.Placeholder> placeholders = instruction.template().placeholders();
            @Nullable Object[] values = new Object[placeholders.size()];
            boolean arePlain = true;
            for (int i = 0; i < values.length; i++) {
                values[i] = context.values()[placeholders.get(i).slot()];
                arePlain &= values[i] instanceof Long || values[i] instanceof String;
            }
            if (arePlain) {
                return new Execution(
                        new ParameterizedSql.BoundStatement(boundVariant.sql(), values), boundVariant.table());
            }
        }
        StatementRenderer renderer = new StatementRenderer(database, protocol, instruction, context);
        Variant variant = getVariant(renderer.getFragments());
        return new Execution(
                new ParameterizedSql.BoundStatement(variant.sql(), renderer.getParameters()), variant.table());
    }

    private Variant getVariant(List<String> fragments) {
        Variant variant = variantsByFragments.get(fragments);
        return variant != null
                ? variant
                : variantsByFragments.size() < MAX_PREPARED_VARIANTS
                        ? variantsByFragments.computeIfAbsent(fragments, _ -> createVariant(fragments, true))
                        : createVariant(fragments, false);
    }

    private Variant createVariant(List<String> fragments, boolean isCached) {
        boolean isReusable = isCached && (protocol == Protocol.AUTO || protocol == Protocol.PREPARED);
        List<String> translated = fragments.stream()
                .map(identifierQuoter)
                .map(database::translateScriptSql)
                .collect(Collectors.toCollection(ArrayList::new));
        if (counting instanceof ChangeCounting.ByReturning(String clause)) {
            translated.add(translated.removeLast() + clause);
        }
        return new Variant(
                new ParameterizedSql(
                        translated, instruction.info().kind() == Instruction.StatementKind.BEGIN, isReusable),
                hasVariableName && ChangeCounting.toChangeKind(instruction.info()) != null
                        ? resolveTable(StatementClassifier.classifyText(
                                String.join("?", fragments), database.hasBackslashEscapes()))
                        : declaredTable);
    }

    /** Returns false once the statement has returned few rows, unless it has ever returned many. */
    boolean mayReturnManyRows() {
        return resultSize != ResultSize.SMALL && instruction.info().kind() == Instruction.StatementKind.QUERY;
    }

    void recordResultSize(long rowCount) {
        if (resultSize == ResultSize.UNKNOWN || (resultSize == ResultSize.SMALL && rowCount > MAX_BUFFERED_ROWS)) {
            resultSize = rowCount > MAX_BUFFERED_ROWS ? ResultSize.LARGE : ResultSize.SMALL;
        }
    }
}

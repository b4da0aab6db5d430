package dbloadgen.schema;

import static java.util.Objects.requireNonNullElse;
import static java.util.stream.Collectors.joining;

import dbloadgen.model.Column;
import dbloadgen.model.ColumnAttributes;
import dbloadgen.model.DdlClauses;
import dbloadgen.model.Index;
import dbloadgen.model.StableHash;
import dbloadgen.model.Table;
import dbloadgen.model.TableConstraints;
import java.util.HexFormat;
import java.util.List;
import java.util.Optional;
import java.util.TreeMap;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * The comment that marks a table or schema as created by DbLoadgen. Every later release must parse this format.
 *
 * @param definitionHash a hash of the table's definition; empty for a schema
 * @param ownsSchema whether DbLoadgen also created the schema, since some databases do not support comments on schemas
 */
record OwnershipMarker(String definitionHash, boolean ownsSchema) {
    static final String SCHEMA_COMMENT = "Created by DbLoadgen";
    private static final String OWNS_SCHEMA_SUFFIX = ", in its own schema";
    private static final Pattern COMMENT_PATTERN =
            Pattern.compile(SCHEMA_COMMENT + "(?: with shape ([0-9a-f]{16})(" + OWNS_SCHEMA_SUFFIX + ")?)?");

    static OwnershipMarker forTable(Table table, boolean ownsSchema) {
        long hash = 0;
        for (Column column : table.columns()) {
            // Inline rows can switch a column to a multibyte type, which must not change the hash.
            hash = StableHash.combineHash(
                    hash,
                    column.name() + " " + column.type().toNational() + " " + column.nullable() + " "
                            + table.keyColumns().indexOf(column));
        }
        for (Index index : table.indexes()) {
            hash = StableHash.combineHash(
                    hash, index.columns().stream().map(Column::name).collect(joining(",")));
        }
        TableConstraints constraints = table.constraints();
        List<String> constraintDescriptions = Stream.of(
                        constraints.uniqueConstraints().stream()
                                .map(uniqueKey -> "unique " + String.join(",", uniqueKey)),
                        constraints.foreignKeys().stream()
                                .map(foreignKey ->
                                        String.join(",", foreignKey.columns()) + " to " + foreignKey.parentTable() + " "
                                                + String.join(",", foreignKey.parentColumns())),
                        constraints.generatedColumns().stream()
                                .map(generatedColumn ->
                                        generatedColumn.column().name() + " as " + generatedColumn.expression()),
                        table.columns().stream().flatMap(OwnershipMarker::describeAttributes),
                        describeClauses(constraints.clauses()))
                .flatMap(descriptions -> descriptions)
                .toList();
        for (String description : constraintDescriptions) {
            hash = StableHash.combineHash(hash, description);
        }
        hash = table.keyless() ? StableHash.combineHash(hash, "keyless") : hash;
        return new OwnershipMarker(HexFormat.of().toHexDigits(hash), ownsSchema);
    }

    private static Stream<String> describeClauses(DdlClauses clauses) {
        return Stream.of(
                        clauses.checks().stream().map(check -> "check " + check.condition()),
                        new TreeMap<>(clauses.defaultsByColumn())
                                .entrySet().stream().map(entry -> entry.getKey() + " default " + entry.getValue()),
                        Stream.ofNullable(clauses.partitionBy()),
                        clauses.partitions().stream().map(partition -> partition.name() + " " + partition.bounds()))
                .flatMap(descriptions -> descriptions);
    }

    private static Stream<String> describeAttributes(Column column) {
        ColumnAttributes attributes = column.attributes();
        return Stream.of(
                        attributes.allowedValues().stream(),
                        Stream.ofNullable(attributes.nativeType()),
                        Stream.of("identity")
                                .filter(_ -> attributes.identity() && !column.equals(Column.GENERATED_KEY)))
                .flatMap(descriptions -> descriptions)
                .map(description -> column.name() + " " + description);
    }

    static Optional<OwnershipMarker> parseComment(String comment) {
        Matcher matcher = COMMENT_PATTERN.matcher(comment);
        return matcher.lookingAt()
                ? Optional.of(new OwnershipMarker(requireNonNullElse(matcher.group(1), ""), matcher.group(2) != null))
                : Optional.empty();
    }

    String toComment() {
        return SCHEMA_COMMENT + " with shape " + definitionHash + (ownsSchema ? OWNS_SCHEMA_SUFFIX : "");
    }
}

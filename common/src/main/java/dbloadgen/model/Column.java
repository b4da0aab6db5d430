package dbloadgen.model;

import org.jspecify.annotations.Nullable;

/**
 * A column definition from a table file.
 *
 * @param initializer the initializer with its arguments, as in {@code SignedInteger,1,10}; null for the type's default
 * @param nullPct the percentage of generated values that are NULL
 * @param edgePct the percentage of generated values that are replaced by boundary values of the type
 */
public record Column(
        String name,
        ColumnType type,
        boolean nullable,
        @Nullable String initializer,
        double nullPct,
        double edgePct,
        ColumnAttributes attributes) {
    /** The auto-increment primary key of a table that declares no key columns. */
    public static final Column GENERATED_KEY = new Column(
            "id_",
            ColumnType.fromGeneric(GenericType.INT8),
            false,
            "Sequence",
            0,
            0,
            ColumnAttributes.NONE.withIdentity(true));

    public Column(
            String name,
            ColumnType type,
            boolean nullable,
            @Nullable String initializer,
            double nullPct,
            double edgePct) {
        this(name, type, nullable, initializer, nullPct, edgePct, ColumnAttributes.NONE);
    }

    /** Creates a nullable column with the default initializer of {@code type}. */
    public Column(String name, ColumnType type) {
        this(name, type, true, null, 0, 0);
    }

    public Column withType(ColumnType newType) {
        return new Column(name, newType, nullable, initializer, nullPct, edgePct, attributes);
    }

    public Column withInitializer(@Nullable String newInitializer) {
        return new Column(name, type, nullable, newInitializer, nullPct, edgePct, attributes);
    }

    public Column withNullPct(double newNullPct) {
        return new Column(name, type, nullable, initializer, newNullPct, edgePct, attributes);
    }
}

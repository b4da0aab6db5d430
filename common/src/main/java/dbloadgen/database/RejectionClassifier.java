package dbloadgen.database;

import static java.util.Objects.requireNonNullElse;

import java.sql.SQLException;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** The part of a dialect that recognizes an error as the rejection of a row because of its values. */
public interface RejectionClassifier {
    /** The name under which a row without a partition is counted. */
    String PARTITION_BOUNDS = "partition bounds";

    /** Finds the name of a constraint or an index in the English messages of all supported databases. */
    Pattern CONSTRAINT_NAME_PATTERN = Pattern.compile(
            "(?i)(?:constraint|for key|unique index)(?: violation:)? [(\"'`](?:[^.\"'`()]++\\.)?([^\"'`():]++)");

    /** The reason for a rejection. */
    enum Cause {
        /** A check or exclusion constraint, or a partition bound. */
        CONSTRAINT,
        TRIGGER,
        /** A unique constraint or a foreign key, which another session's change may also violate. */
        KEY,
        /** A value that an expression cannot be evaluated for, or that its column cannot store. */
        VALUE
    }

    /** A rejection, and the name of the constraint or trigger as far as the error tells it. */
    record Rejection(Cause cause, String ruleName) {}

    /** Returns the cause of {@code error} if it is a {@link Cause#CONSTRAINT}, {@link Cause#TRIGGER} or {@link Cause#VALUE} rejection, or else null. */
    default @Nullable Cause findRejectionCause(SQLException error) {
        return switch (requireNonNullElse(error.getSQLState(), "")) {
            case "23513", "23514", "23P01" -> Cause.CONSTRAINT;
            case "45000", "P0001" -> Cause.TRIGGER;
            case String state when state.startsWith("22") || state.equals("23502") -> Cause.VALUE;
            default -> null;
        };
    }

    /** Returns the name of the constraint or trigger that caused {@code error}, or a description if the error has no name. */
    default String findRuleName(SQLException error, Cause cause) {
        Matcher matcher = CONSTRAINT_NAME_PATTERN.matcher(String.valueOf(error.getMessage()));
        return switch (cause) {
            case TRIGGER -> "trigger";
            case VALUE -> "invalid value (SQLSTATE " + error.getSQLState() + ")";
            case CONSTRAINT, KEY -> matcher.find() ? matcher.group(1) : cause == Cause.KEY ? "key" : PARTITION_BOUNDS;
        };
    }
}

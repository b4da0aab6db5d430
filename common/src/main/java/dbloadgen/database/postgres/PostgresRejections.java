package dbloadgen.database.postgres;

import static java.util.Objects.requireNonNullElse;

import dbloadgen.database.RejectionClassifier;
import java.sql.SQLException;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import org.postgresql.util.PSQLException;
import org.postgresql.util.ServerErrorMessage;

/** Recognizes rejected rows by the fields of the server's error, which do not depend on its language. */
interface PostgresRejections extends RejectionClassifier {
    Pattern FUNCTION_PATTERN = Pattern.compile("([^\\s.\"(]++)\"?\\(\\)");

    private static @Nullable ServerErrorMessage getServerError(SQLException error) {
        return error instanceof PSQLException serverError ? serverError.getServerErrorMessage() : null;
    }

    /** A trigger can raise any SQLSTATE. */
    @Override
    default @Nullable Cause findRejectionCause(SQLException error) {
        ServerErrorMessage message = getServerError(error);
        return message != null && "exec_stmt_raise".equals(message.getRoutine())
                ? Cause.TRIGGER
                : RejectionClassifier.super.findRejectionCause(error);
    }

    @Override
    default String findRuleName(SQLException error, Cause cause) {
        ServerErrorMessage message = getServerError(error);
        if (message != null && message.getConstraint() != null) {
            return message.getConstraint();
        }
        // The outermost function is the last in the context.
        return FUNCTION_PATTERN
                .matcher(message == null ? "" : requireNonNullElse(message.getWhere(), ""))
                .results()
                .reduce((_, outer) -> outer)
                .map(function -> "trigger function " + function.group(1))
                .orElseGet(() -> RejectionClassifier.super.findRuleName(error, cause));
    }
}

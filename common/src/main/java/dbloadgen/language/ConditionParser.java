package dbloadgen.language;

import static java.util.Objects.requireNonNullElse;

import dbloadgen.model.Column;
import dbloadgen.model.Condition;
import java.time.LocalDate;
import java.util.List;
import java.util.Optional;
import net.sf.jsqlparser.expression.CaseExpression;
import net.sf.jsqlparser.expression.CastExpression;
import net.sf.jsqlparser.expression.CollateExpression;
import net.sf.jsqlparser.expression.Expression;
import net.sf.jsqlparser.expression.Function;
import net.sf.jsqlparser.expression.NotExpression;
import net.sf.jsqlparser.expression.TrimFunction;
import net.sf.jsqlparser.expression.operators.conditional.AndExpression;
import net.sf.jsqlparser.expression.operators.conditional.OrExpression;
import net.sf.jsqlparser.expression.operators.conditional.XorExpression;
import net.sf.jsqlparser.expression.operators.relational.Between;
import net.sf.jsqlparser.expression.operators.relational.ComparisonOperator;
import net.sf.jsqlparser.expression.operators.relational.InExpression;
import net.sf.jsqlparser.expression.operators.relational.IsBooleanExpression;
import net.sf.jsqlparser.expression.operators.relational.IsDistinctExpression;
import net.sf.jsqlparser.expression.operators.relational.IsNullExpression;
import net.sf.jsqlparser.expression.operators.relational.LikeExpression;
import net.sf.jsqlparser.expression.operators.relational.RegExpMatchOperator;

/** Parses the SQL of check constraints, partition bounds and index expressions, in the form in which catalogs return it. */
public record ConditionParser(List<Column> columns, boolean hasBackslashEscapes, LocalDate referenceDate) {
    /** Returns the condition that a row must meet for a check constraint with the expression {@code sql}. */
    public Condition parseCheck(String sql) {
        MaskedSql maskedSql = new MaskedSql(sql, columns, hasBackslashEscapes);
        Expression expression = maskedSql.parseExpression().orElse(null);
        if (expression == null) {
            return new Condition.Unsupported(
                    maskedSql.listColumns(null).stream().map(Column::name).toList());
        }
        // A condition on the current time must hold before and after the reference date, in any time zone.
        ConditionConverter converter = new ConditionConverter(maskedSql, referenceDate.minusDays(1));
        Condition condition = converter.convertCheck(expression);
        return !converter.readsClock()
                ? condition
                : Condition.combineAll(List.of(
                        condition,
                        new ConditionConverter(maskedSql, referenceDate.plusDays(2)).convertCheck(expression)));
    }

    /** Returns the column whose distinct values give distinct values of the index expression {@code sql}, apart from letter case and padding. */
    public Optional<Column> findIndexedColumn(String sql) {
        MaskedSql maskedSql = new MaskedSql(sql, columns, hasBackslashEscapes);
        return maskedSql
                .parseExpression()
                .filter(ConditionParser::preservesUniqueness)
                .flatMap(
                        expression -> maskedSql.listColumns(expression).stream().findFirst());
    }

    private static boolean preservesUniqueness(Expression expression) {
        return switch (OperandParser.removeParentheses(expression)) {
            case net.sf.jsqlparser.schema.Column _ -> true;
            case CastExpression cast ->
                cast.getColDataType().getDataType().matches("(?i)(text|char).*")
                        && preservesUniqueness(cast.getLeftExpression());
            case CollateExpression collated -> preservesUniqueness(collated.getLeftExpression());
            case TrimFunction trim ->
                preservesUniqueness(requireNonNullElse(trim.getFromExpression(), trim.getExpression()));
            case Function call ->
                call.getName().matches("(?i)lower|upper|[blr]?trim|md5")
                        && preservesUniqueness(call.getParameters().getFirst());
            default -> false;
        };
    }

    /** Returns whether {@code expression} has a truth value by its syntax. */
    static boolean isCondition(Expression expression) {
        return switch (expression) {
            case AndExpression _,
                    OrExpression _,
                    XorExpression _,
                    NotExpression _,
                    IsNullExpression _,
                    IsBooleanExpression _,
                    IsDistinctExpression _,
                    Between _,
                    InExpression _,
                    ComparisonOperator _,
                    LikeExpression _,
                    RegExpMatchOperator _ -> true;
            case CaseExpression choice ->
                choice.getSwitchExpression() == null
                        && choice.getWhenClauses().stream()
                                .allMatch(clause ->
                                        isCondition(OperandParser.removeParentheses(clause.getThenExpression())));
            case Function call ->
                call.getName().matches("(?i)regexp_like|satisfies_hash_partition")
                        || (call.getName().equalsIgnoreCase("if")
                                && isCondition(OperandParser.removeParentheses(
                                        call.getParameters().getLast())));
            default -> false;
        };
    }
}

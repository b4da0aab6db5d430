package dbloadgen.initializer;

import static java.util.Objects.requireNonNullElse;

import dbloadgen.model.Table;
import java.math.BigInteger;
import java.util.BitSet;
import java.util.List;
import java.util.function.Function;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * Executes the steps of a {@link RowGenerationPlan} for a preload. If a row's keys fail the {@link KeyFilter}, the steps concerned use a
 * number beyond the table's last row instead, which no other row uses, so that their values stay unique.
 */
final class FilteredSteps {
    private static final int MAX_ATTEMPTS = 200;

    private final List<PlanStepGenerator> steps;
    private final KeyFilter filter;
    private final BitSet filteredIndexes = new BitSet();

    /** A prime, so that it is no multiple of a parent's row count. */
    private final long stride;

    private final long capacity;

    FilteredSteps(Table table, List<PlanStepGenerator> steps, long rowCount) {
        this.steps = steps;
        // A self-reference must point to an earlier row number.
        this.filter = new KeyFilter(
                table,
                table.columns(),
                name -> table.getForeignKeys().stream()
                        .noneMatch(foreignKey -> foreignKey.referencesTable(table)
                                && foreignKey.columns().contains(name)));
        Function<RowGenerationPlan.Step, RowGenerationPlan.Step> getLeader =
                step -> requireNonNullElse(step.leader(), step);
        List<RowGenerationPlan.Step> leaders = steps.stream()
                .map(PlanStepGenerator::getStep)
                .filter(step -> step.getColumnNames().stream().anyMatch(filter::dependsOnColumn))
                .map(getLeader)
                .toList();
        IntStream.range(0, steps.size())
                .filter(i -> leaders.contains(getLeader.apply(steps.get(i).getStep())))
                .forEach(filteredIndexes::set);
        this.stride = leaders.isEmpty()
                ? 0
                : BigInteger.valueOf(rowCount).nextProbablePrime().longValue();
        this.capacity = filteredIndexes.stream()
                .mapToLong(i -> steps.get(i).getCapacity())
                .min()
                .orElse(0);
    }

    /** Executes the steps up to {@code lastStep}, and any further ones that the filter needs. */
    void fillRow(@Nullable Object[] row, long rowNumber, int lastStep) {
        if (filteredIndexes.previousSetBit(lastStep) < 0) {
            executeSteps(row, rowNumber, rowNumber, lastStep);
            return;
        }
        @Nullable Object[] original = row.clone();
        for (int attempt = 0;
                attempt == 0
                        || (attempt < MAX_ATTEMPTS
                                && rowNumber + attempt * stride < capacity
                                && !filter.acceptsRow(row));
                attempt++) {
            System.arraycopy(original, 0, row, 0, row.length);
            executeSteps(
                    row, rowNumber, rowNumber + attempt * stride, Math.max(lastStep, filteredIndexes.length() - 1));
        }
    }

    private void executeSteps(@Nullable Object[] row, long rowNumber, long substituteNumber, int lastStep) {
        for (int i = 0; i <= lastStep; i++) {
            steps.get(i).fillRow(row, filteredIndexes.get(i) ? substituteNumber : rowNumber);
        }
    }
}

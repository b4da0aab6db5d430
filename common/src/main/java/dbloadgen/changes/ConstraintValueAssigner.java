package dbloadgen.changes;

import dbloadgen.database.Session;
import dbloadgen.initializer.KeyFilter;
import dbloadgen.initializer.RowGenerationPlan;
import dbloadgen.model.Column;
import dbloadgen.model.ValueText;
import java.sql.SQLException;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Assigns the values that a table's unique constraints and foreign keys require, for one worker's changes. */
final class ConstraintValueAssigner {
    private static final int MAX_KEY_ATTEMPTS = 64;

    /**
     * If two foreign keys share a column, the first parent row may have no matching second parent, so the row is sampled again. So is one that fails the key filter. */
    private static final int MAX_ROW_ATTEMPTS = 24;

    private final InitialTableKeys initialKeys;
    private final ExistingKeys existingKeys;
    private final KeyAllocator keyAllocator;
    private final int workerId;
    private final int[] keyPositions;
    private final int[] foreignKeyPositions;
    private final List<ConstraintValueSampler> allSamplers;
    private final List<ConstraintValueSampler> keySamplers;
    private final List<ConstraintValueSampler> nonKeySamplers;
    private final List<ConstraintValueSampler> remainingSamplers;
    private final List<ConstraintValueSampler> updateSamplers;

    /**
     * Whether the primary key is unique through its foreign key columns; otherwise a sequence or its other columns make
     * it unique.
     */
    private final boolean keyDerivesFromParents;

    /**
     * Whether other unique constraints share the primary key's parent, so that only a query can tell which values are
     * unused.
     */
    private final boolean keyHasFollowers;

    private final UnusedValueFinder unusedKeyFinder;
    private final KeyFilter keyFilter;
    private int lastInvalidationCount;

    /** @param samplers one for each step of {@code plan} that has no leader */
    ConstraintValueAssigner(
            TableChangeGenerator tableGenerator,
            RowGenerationPlan plan,
            List<ConstraintValueSampler> samplers,
            KeyAllocator keyAllocator,
            int workerId) {
        this.initialKeys = tableGenerator.getInitialKeys();
        this.existingKeys = tableGenerator.getExistingKeys();
        this.keyAllocator = keyAllocator;
        this.workerId = workerId;
        List<String> keyNames = initialKeys.getTable().getKeyColumnNames();
        List<String> updateColumnNames = tableGenerator.getTableState().getWorkloadTable().updateColumns().stream()
                .map(Column::name)
                .toList();
        this.keyPositions = initialKeys.getTable().getColumnPositions(keyNames);
        this.foreignKeyPositions = IntStream.range(0, keyNames.size())
                .filter(i -> initialKeys.getTable().isDeterminedByParent(keyNames.get(i)))
                .toArray();
        this.allSamplers = samplers;
        this.keySamplers = samplers.subList(0, plan.getKeyStepCount());
        this.nonKeySamplers = samplers.subList(plan.getKeyStepCount(), samplers.size());
        this.remainingSamplers = samplers.stream()
                .skip(1)
                .filter(sampler -> !keyNames.containsAll(sampler.listColumnNames()))
                .toList();
        this.updateSamplers = nonKeySamplers.stream()
                .filter(sampler -> updateColumnNames.containsAll(sampler.listColumnNames()))
                .toList();
        this.keyDerivesFromParents = foreignKeyPositions.length > 0
                && initialKeys.findNextSequenceOrdinal().isEmpty();
        this.unusedKeyFinder = new UnusedValueFinder(
                initialKeys.getTable(),
                Stream.concat(Stream.of(keyNames), samplers.getFirst().listFollowerUniqueColumns().stream())
                        .toList());
        this.keyFilter =
                new KeyFilter(initialKeys.getTable(), initialKeys.getTable().columns(), _ -> true);
        this.keyHasFollowers = !samplers.getFirst().listFollowerUniqueColumns().isEmpty();
    }

    void beginTransaction() {
        nonKeySamplers.forEach(ConstraintValueSampler::beginTransaction);
        if (keyDerivesFromParents) {
            int invalidationCount = keySamplers.stream()
                    .mapToInt(ConstraintValueSampler::getInvalidationCount)
                    .sum();
            unusedKeyFinder.beginTransaction();
            if (invalidationCount != lastInvalidationCount || !needsDatabaseLookup()) {
                lastInvalidationCount = invalidationCount;
                unusedKeyFinder.discardCandidates();
            }
        }
    }

    void abandonTransaction() {
        allSamplers.forEach(ConstraintValueSampler::abandonTransaction);
        unusedKeyFinder.discardCandidates();
    }

    /**
     * Returns the key and the other constrained values of a new row, by column index, or null if no valid values were
     * found.
     */
    @Nullable
    Object @Nullable [] assignForInsert(Session session) throws SQLException {
        if (keyDerivesFromParents) {
            @Nullable Object[] initialRow = findRowWithUnusedKey(session);
            @Nullable Object[] row = initialRow == null ? null : applySamplers(session, initialRow, remainingSamplers);
            if (row != null) {
                keySamplers.getFirst().applyNullPct(row);
            }
            return row;
        }
        Object[] key = keyAllocator.allocateKey(session);
        @Nullable
        Object[] row = key == null
                ? null
                : applySamplers(
                        session,
                        createRowWithKey(clearForeignKeyColumns(key)),
                        allSamplers.subList(1, allSamplers.size()));
        if (key != null && row == null) {
            keyAllocator.releaseKey(key);
        }
        return row;
    }

    /** Like {@link #assignForInsert}, but reuses the {@code key} of a row that was just deleted. */
    @Nullable
    Object @Nullable [] assignForReinsert(Session session, Object[] key) throws SQLException {
        return keyHasFollowers ? null : applySamplers(session, createRowWithKey(key), remainingSamplers);
    }

    boolean constrainsUpdates() {
        return !updateSamplers.isEmpty();
    }

    @Nullable
    Object @Nullable [] assignForUpdate(Session session) throws SQLException {
        return applySamplers(
                session, new Object[initialKeys.getTable().columns().size()], updateSamplers);
    }

    Object[] extractKey(@Nullable Object[] row) {
        return ValueText.selectValues(row, keyPositions);
    }

    private @Nullable Object[] clearForeignKeyColumns(Object[] key) {
        @Nullable Object[] partialKey = key.clone();
        for (int position : foreignKeyPositions) {
            partialKey[position] = null;
        }
        return partialKey;
    }

    private @Nullable Object[] createRowWithKey(@Nullable Object[] key) {
        @Nullable Object[] row = new Object[initialKeys.getTable().columns().size()];
        for (int i = 0; i < key.length; i++) {
            row[keyPositions[i]] = key[i];
        }
        return row;
    }

    private @Nullable Object @Nullable [] applySamplers(
            Session session, @Nullable Object[] initialRow, List<ConstraintValueSampler> samplers) throws SQLException {
        for (int attempt = 0; attempt < MAX_ROW_ATTEMPTS; attempt++) {
            @Nullable Object[] row = initialRow.clone();
            int appliedCount = 0;
            while (appliedCount < samplers.size() && samplers.get(appliedCount).fillValidValues(session, row)) {
                appliedCount++;
            }
            if (appliedCount == samplers.size() && keyFilter.acceptsRow(row)) {
                return row;
            }
        }
        return null;
    }

    private boolean needsDatabaseLookup() {
        return keyHasFollowers || !existingKeys.isComplete();
    }

    /** Returns a row in which only an unused primary key and the columns of its follower steps are set, or null. */
    private @Nullable Object @Nullable [] findRowWithUnusedKey(Session session) throws SQLException {
        if (!needsDatabaseLookup()) {
            return sampleCandidateKeyRow();
        }
        @Nullable Object[] row;
        do {
            row = unusedKeyFinder.nextUnusedRow(session, this::sampleCandidateKeyRow);
        } while (row != null && initialKeys.containsKey(workerId, extractKey(row)));
        return row;
    }

    private @Nullable Object @Nullable [] sampleCandidateKeyRow() {
        int remainingAttempts = MAX_KEY_ATTEMPTS;
        for (int remainingSamples =
                        MAX_KEY_ATTEMPTS * initialKeys.getPartitioner().getPartitionCount();
                remainingSamples > 0 && remainingAttempts > 0;
                remainingSamples--) {
            @Nullable Object[] row = new Object[initialKeys.getTable().columns().size()];
            if (!keySamplers.stream().allMatch(sampler -> sampler.sampleValues(row)) || !keyFilter.acceptsRow(row)) {
                remainingAttempts--;
            } else if (initialKeys.getOwnerId(extractKey(row)) == workerId
                    && keySamplers.getFirst().ownsFollowerValues(row)) {
                if (!initialKeys.containsKey(workerId, extractKey(row))) {
                    return row;
                }
                remainingAttempts--;
            }
        }
        return null;
    }
}

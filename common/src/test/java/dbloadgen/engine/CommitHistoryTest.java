package dbloadgen.engine;

import static org.assertj.core.api.Assertions.assertThat;

import dbloadgen.database.DmlTemplate;
import dbloadgen.model.Column;
import dbloadgen.model.ColumnType;
import dbloadgen.model.GenericType;
import dbloadgen.model.Table;
import java.time.LocalDate;
import java.util.List;
import java.util.Random;
import java.util.stream.Stream;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.IntRange;

class CommitHistoryTest {
    private static final List<Column> KEY_COLUMNS = List.of(
            new Column("a", ColumnType.fromGeneric(GenericType.INT8)),
            new Column("b", ColumnType.fromGeneric(GenericType.NCLOB)),
            new Column("c", ColumnType.fromGeneric(GenericType.DATE)));
    private static final DmlTemplate TEMPLATE =
            DmlTemplate.createDelete(new Table("s", "t", KEY_COLUMNS, KEY_COLUMNS, false, false, List.of()), 1);

    private static CommitRecord createRandomCommit(Random random) {
        Object[] key = {
            random.nextLong(), "é😀".repeat(random.nextInt(50)), LocalDate.ofEpochDay(random.nextInt(10_000))
        };
        return new CommitRecord(
                random.nextLong(),
                random.nextLong(),
                random.nextLong(),
                random.nextBoolean()
                        ? null
                        : new RowEvidence(
                                TEMPLATE, key, random.ints(random.nextInt(4)).toArray()),
                random.nextBoolean() ? null : random.ints(random.nextInt(300)).toArray(),
                random.nextBoolean() ? null : "7 0/" + random.nextInt(),
                random.nextBoolean() ? null : new LogPositionSampler.Sample("0/1", random.nextLong(), null));
    }

    @Property(tries = 30, seed = "1")
    void returnsLatestCommitsUnchangedWithinMemoryLimit(
            @ForAll long seed, @ForAll @IntRange(min = 1, max = 200_000) int maxBytes) {
        Random random = new Random(seed);
        List<CommitRecord> commits =
                Stream.generate(() -> createRandomCommit(random)).limit(200).toList();
        CommitHistory history = new CommitHistory(maxBytes);
        commits.forEach(commit -> history.addCommit(commit, "epoch"));

        List<CommitRecord> retained = history.listNewestFirst(List.of());

        assertThat(history.isTruncated()).isEqualTo(retained.size() < commits.size());
        assertThat(retained)
                .isNotEmpty()
                .usingRecursiveFieldByFieldElementComparatorIgnoringFields("evidence.template")
                .isEqualTo(commits.reversed().subList(0, retained.size()));
    }
}

package dbloadgen;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dbloadgen.database.DmlTemplate;
import dbloadgen.database.Session;
import dbloadgen.database.SessionFactory;
import dbloadgen.database.TableReader;
import dbloadgen.database.WriteBatch;
import dbloadgen.initializer.TableRowGenerator;
import dbloadgen.initializer.WorkloadRowGenerators;
import dbloadgen.metrics.ChangeCounts;
import dbloadgen.model.BadInputException;
import dbloadgen.model.StatementMode;
import dbloadgen.model.Workload;
import dbloadgen.model.WorkloadTable;
import dbloadgen.report.Result;
import dbloadgen.testing.ExtendedCases;
import dbloadgen.testing.TestServer;
import dbloadgen.testing.WorkloadFixture;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Function;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.Parameter;
import org.junit.jupiter.params.ParameterizedClass;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.ValueSource;

/** The contract that every dialect must satisfy. */
@ParameterizedClass
@EnumSource(
        mode = EnumSource.Mode.EXCLUDE,
        names = {"MONETDB", "PGLOGICAL", "TIMESCALEDB", "SPOCK"})
@ExtendedCases("MONETDB")
class DialectContractTest {
    private static final String SIMPLE_TABLE_YAML =
            "columns: [{name: k, type: INT4, initializer: Sequence}, {name: v, type: VARCHAR(20)}]\nkeyColumns: k";

    @Parameter
    TestServer server;

    @TempDir
    Path directory;

    private WorkloadFixture fixture;

    @BeforeEach
    void createFixture() throws SQLException {
        fixture = new WorkloadFixture(server);
    }

    @AfterEach
    void closeFixture() throws SQLException {
        if (fixture != null) {
            fixture.close();
        }
    }

    /**
     * Embedded MonetDB supports at most 18 digits and crashes on an emoji, and no MonetDB supports the minimum BIGINT
     * value.
     */
    private String adaptToMonetDb(String text) {
        return server != TestServer.MONETDB
                ? text
                : text.replace("🙂", "")
                        .replace("UINT8", "UINT4")
                        .replace("NUMERIC(30,6)", "NUMERIC(18,6)")
                        .replace("18446744073709551615", "4294967295")
                        .replace("-9223372036854775808", "-9223372036854775807");
    }

    private WorkloadFixture useAllTypesWorkload() throws IOException {
        Files.createDirectories(directory.resolve("alltypes"));
        for (String name : List.of("alltypes.yml", "alltypes/every_key.yml", "alltypes/every_value.yml")) {
            Files.writeString(directory.resolve(name), adaptToMonetDb(Files.readString(Path.of("../datasets", name))));
        }
        return fixture.useBundledWorkload("alltypes").setDatasetDirectory(directory);
    }

    @Test
    void roundTripsEveryTypeWithParallelPreload() throws Exception {
        useAllTypesWorkload()
                .setOption("tables.0.preload", 120)
                .setOption("tables.1.preload", 120)
                .setOption("preloadThreads", 3)
                .setOption("preloadBatchSize", 17);
        fixture.runCommand(DbLoadgen::reset);
        Workload workload = fixture.loadWorkload();
        for (WorkloadTable workloadTable : workload.tables()) {
            TableRowGenerator rowGenerator = new WorkloadRowGenerators(workload).getGenerator(workloadTable);
            assertThat(fixture.readRows(workloadTable.table()))
                    .containsExactlyInAnyOrderElementsOf(LongStream.range(0, 120)
                            .mapToObj(rowGenerator::generateRow)
                            .map(WorkloadFixture::formatRow)
                            .toList());
        }
    }

    @Test
    void roundTripsExtremeValuesAndSpecialCharacters() throws Exception {
        fixture.defineTable(directory, "preload: data", adaptToMonetDb("""
                name: 1 select?'; --
                columns:
                  - {name: order, type: VARCHAR(20)}
                  - {name: "a b?", type: VARCHAR(40)}
                  - {name: i, type: INT8}
                  - {name: u, type: UINT8}
                  - {name: t, type: UINT1}
                  - {name: d, type: DATETIME}
                  - {name: b, type: VARBYTES(4)}
                keyColumns: order
                data:
                  - "'a', 'it''s, \\\\N\\t\\"x\\"\\n?; --', -9223372036854775808, 0, 0, '1900-01-01 00:00:00', '0x005c090a'"
                  - "'A', 'Ωμέγα 東京 🙂', 9223372036854775807, 18446744073709551615, 255, '2021-03-28 02:30:00', NULL"
                """));
        fixture.runCommand(DbLoadgen::reset);
        assertThat(fixture.readRows(fixture.loadWorkload().tables().getFirst().table()))
                .containsExactlyInAnyOrder(
                        List.of(
                                "a",
                                "it's, \\N\t\"x\"\n?; --",
                                adaptToMonetDb("-9223372036854775808"),
                                "0",
                                "0",
                                "1900-01-01 00:00:00",
                                "0x005c090a"),
                        Arrays.asList(
                                "A",
                                adaptToMonetDb("Ωμέγα 東京 🙂"),
                                "9223372036854775807",
                                adaptToMonetDb("18446744073709551615"),
                                "255",
                                "2021-03-28 02:30:00",
                                null));
        fixture.setOption("tables.0.updateColumns", "a b?").setOption("transactions", 5);
        assertThat(fixture.runCommand(DbLoadgen::run).run().changes().getTotal())
                .isEqualTo(500);
    }

    @ParameterizedTest
    @EnumSource(StatementMode.class)
    void affectsEveryAddressedRowInTwoRunsWithSameSeed(StatementMode mode) throws Exception {
        useAllTypesWorkload()
                .setOption("tables.0.preload", 30)
                .setOption("tables.1.preload", 30)
                .setOption("transactions", 15)
                .setOption("statementMode", mode)
                .setOperationMix(40, 40, 20);
        Result firstResult = fixture.runCommand(DbLoadgen::endToEnd);
        Result secondResult = fixture.runCommand(DbLoadgen::run);
        for (Result result : List.of(firstResult, secondResult)) {
            assertThat(result.run().changes().getTotal()).isEqualTo(15 * 20);
            assertThat(result.notes()).isEmpty();
        }
        for (String table : List.of("every_value", "every_key")) {
            ChangeCounts counts = firstResult
                    .run()
                    .changesByTable()
                    .get(table)
                    .plus(secondResult.run().changesByTable().get(table));
            assertThat(fixture.countRows(table)).isEqualTo(30 + counts.inserts() - counts.deletes());
        }
    }

    @Test
    void paginatesKeysWithoutGapsOrDuplicates() throws SQLException {
        fixture.useBundledWorkload("test").runCommand(DbLoadgen::reset);
        List<List<String>> pagedKeys = new ArrayList<>();
        List<List<String>> allKeys = new ArrayList<>();
        try (SessionFactory sessionFactory = fixture.createSessionFactory();
                Session session = sessionFactory.openSession()) {
            TableReader reader = new TableReader(
                    session, fixture.loadWorkload().tables().getFirst().table());
            reader.scanKeys(null, 100, key -> allKeys.add(WorkloadFixture.formatRow(key)));
            AtomicReference<Object[]> lastKey = new AtomicReference<>();
            for (int page = 0; page < 8; page++) {
                reader.scanKeys(lastKey.get(), 5, key -> {
                    lastKey.set(key);
                    pagedKeys.add(WorkloadFixture.formatRow(key));
                });
            }
        }
        assertThat(pagedKeys).hasSize(32).isEqualTo(allKeys);
    }

    @ParameterizedTest
    @ValueSource(ints = {1, 127, 600})
    void rollsBackTransactionWhenLastStatementFails(int validWriteCount) throws Exception {
        fixture.defineTable(directory, "preload: 0", SIMPLE_TABLE_YAML).runCommand(DbLoadgen::init);
        DmlTemplate template = DmlTemplate.createInsert(
                fixture.loadWorkload().tables().getFirst().table(), 20, new double[0]);
        List<WriteBatch> writes = LongStream.rangeClosed(0, validWriteCount)
                .mapToObj(i -> WriteBatch.createLazy(template, 1, _ -> new Object[] {i % validWriteCount, "v"}))
                .toList();
        try (SessionFactory sessionFactory = fixture.createSessionFactory();
                Session session = sessionFactory.openSession()) {
            session.prepareForWrites();
            assertThatThrownBy(() -> session.commitWrites(writes)).isInstanceOf(SQLException.class);
            session.rollback();
        }
        assertThat(fixture.countRows("t")).isZero();
    }

    @Test
    void advancesIdentityPastGeneratedKeys() throws Exception {
        fixture.defineTable(directory, "preload: 10, updateColumns: v", "columns: [{name: v, type: INT4}]")
                .setOperationMix(100, 0, 0)
                .setOption("transactions", 1)
                .runCommand(DbLoadgen::endToEnd);
        fixture.executeSql("INSERT INTO {t} (<v>) VALUES (1)");
        assertThat(fixture.countRows("t")).isEqualTo(111);
    }

    @Test
    void supportsHundredWideColumns() throws Exception {
        String columns = IntStream.range(0, 100)
                .mapToObj(i -> "{name: c" + i + ", type: VARCHAR(" + (i % 2 == 0 ? 60 : 400) + ")}")
                .collect(joining(", "));
        fixture.defineTable(directory, "preload: 5, updateColumns: c7", "columns: [" + columns + "]")
                .setOption("transactions", 2);
        assertThat(fixture.runCommand(DbLoadgen::endToEnd).run().changes().getTotal())
                .isEqualTo(200);
    }

    @Test
    void dropsEmptySchemaButKeepsUnrelatedTable() throws Exception {
        fixture.defineTable(directory, "preload: 3, updateColumns: v", SIMPLE_TABLE_YAML)
                .setOption("transactions", 1)
                .runCommand(DbLoadgen::init);
        fixture.runCommand(DbLoadgen::cleanup);
        try (SessionFactory sessionFactory = fixture.createSessionFactory();
                Session session = sessionFactory.openSession()) {
            assertThat(session.queryValue(server.getDatabase().schemaCommentQuery(), fixture.getSchemaName()))
                    .isEmpty();
        }
        fixture.runCommand(DbLoadgen::init);
        fixture.executeSql("CREATE TABLE {other} (<x> INT)", "INSERT INTO {other} VALUES (1)");
        Stream.<Function<DbLoadgen, Result>>of(DbLoadgen::reset, DbLoadgen::endToEnd, DbLoadgen::cleanup)
                .forEach(fixture::runCommand);
        assertThat(fixture.countRows("other")).isOne();
        assertThatThrownBy(() -> fixture.countRows("t")).isInstanceOf(SQLException.class);
    }

    @Test
    void modifiesUserTableOnlyWithForce() throws Exception {
        fixture.defineTable(directory, "preload: 3, updateColumns: v", SIMPLE_TABLE_YAML)
                .setOption("transactions", 1)
                .runCommand(DbLoadgen::init);
        fixture.executeSql(
                "DROP TABLE {t}",
                "CREATE TABLE {t} (<k> DECIMAL(12) PRIMARY KEY, <v> VARCHAR(50))",
                "INSERT INTO {t} VALUES (1, 'mine')");
        Stream.<Function<DbLoadgen, Result>>of(
                        DbLoadgen::cleanup,
                        DbLoadgen::init,
                        DbLoadgen::preload,
                        DbLoadgen::run,
                        DbLoadgen::reset,
                        DbLoadgen::endToEnd)
                .forEach(command -> assertThatThrownBy(() -> fixture.runCommand(command))
                        .isInstanceOf(BadInputException.class)
                        .hasMessageContaining("--force"));
        assertThat(fixture.queryColumn("SELECT <v> FROM {t}")).containsExactly("mine");
        fixture.executeSql("DELETE FROM {t}");
        fixture.enableForce().runCommand(DbLoadgen::preload);
        assertThat(fixture.runCommand(DbLoadgen::run).run().changes().getTotal())
                .isEqualTo(100);
    }

    @Test
    void suggestsFixForCommandsOutOfOrder() throws Exception {
        fixture.defineTable(directory, "preload: 3, updateColumns: v", SIMPLE_TABLE_YAML);
        assertThatThrownBy(() -> fixture.runCommand(DbLoadgen::run))
                .isInstanceOf(BadInputException.class)
                .hasMessageContaining("There is no table");
        fixture.runCommand(DbLoadgen::reset);
        assertThatThrownBy(() -> fixture.runCommand(DbLoadgen::preload))
                .isInstanceOf(BadInputException.class)
                .hasMessageContaining("use reset");
        fixture.defineTable(
                directory, "preload: 3, updateColumns: v", SIMPLE_TABLE_YAML.replace("VARCHAR(20)", "DATE"));
        assertThatThrownBy(() -> fixture.runCommand(DbLoadgen::run))
                .isInstanceOf(BadInputException.class)
                .hasMessageContaining("run reset");
    }
}

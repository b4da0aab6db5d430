package dbloadgen.verify;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.tuple;

import dbloadgen.DbLoadgen;
import dbloadgen.config.Options;
import dbloadgen.config.VerifyOptions;
import dbloadgen.model.BadInputException;
import dbloadgen.testing.ExtendedCases;
import dbloadgen.testing.ReplicatedPair;
import dbloadgen.testing.TestServer;
import dbloadgen.testing.WorkloadFixture;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;

/** Compares tables that were created by hand, with no workload. The expected differences are the ones that each test plants. */
@Timeout(120)
class SchemaVerifyTest {
    private static final String[] SHOP_TABLES = {
        "CREATE TABLE {parents} (<id> INT PRIMARY KEY, <code> VARCHAR(20) NOT NULL UNIQUE, <boss> INT, FOREIGN KEY (<boss>) REFERENCES {parents} (<id>))",
        "CREATE TABLE {children} (<id> INT, <line> INT, <parent> INT NOT NULL, <note> VARCHAR(50), PRIMARY KEY (<id>, <line>), FOREIGN KEY (<parent>) REFERENCES {parents} (<id>))",
        "CREATE TABLE {tags} (<name> VARCHAR(20) NOT NULL UNIQUE, <weight> DOUBLE PRECISION)",
        "CREATE TABLE {events} (<kind> VARCHAR(20), <amount> NUMERIC(8,2))",
        "INSERT INTO {parents} VALUES (1, 'a', NULL), (2, 'b', 1), (3, 'c', 2)",
        "INSERT INTO {children} VALUES (1, 1, 1, 'x'), (1, 2, 2, 'y'), (2, 1, 3, NULL)",
        "INSERT INTO {tags} VALUES ('new', 0.1), ('old', NULL)",
        "INSERT INTO {events} VALUES ('open', 1.50), ('open', 1.50), ('Open', 1.50), (NULL, NULL)"
    };

    @TempDir
    Path directory;

    static Options.Builder createOptions(TestServer server, WorkloadFixture source, WorkloadFixture target) {
        return server.createOptions()
                .setOption(VerifyOptions.SCHEMA, source.getSchemaName())
                .targetConnection(target.getServer()
                        .createUrl(target.getServer().getCredentials().user()))
                .set("target.schema", target.getSchemaName());
    }

    static VerifyResult verifySchema(Options.Builder options) {
        return ReplicatedPair.runCommand(options, DbLoadgen::verify).verify();
    }

    /** Returns the rows, missing, extra and different counts of each table. */
    static Map<String, List<Long>> summarizeCounts(VerifyResult result) {
        return result.resultsByTable().entrySet().stream()
                .collect(Collectors.toMap(
                        Map.Entry::getKey,
                        entry -> List.of(
                                entry.getValue().sourceRowCount(),
                                entry.getValue().missingCount(),
                                entry.getValue().extraCount(),
                                entry.getValue().differentCount())));
    }

    private void assertRepairMakesEqual(Options.Builder options, WorkloadFixture target) throws Exception {
        Path script = directory.resolve("repair.sql");
        assertThat(verifySchema(options.setOption(VerifyOptions.REPAIR, script)).isEqual())
                .isFalse();
        target.executeScript(script);
        assertThat(verifySchema(options).resultsByTable().values())
                .flatMap(VerifyResult.TableResult::sampleDifferences)
                .isEmpty();
    }

    @ParameterizedTest
    @CsvSource({"POSTGRES, POSTGRES", "MYSQL, MYSQL", "H2, H2", "MYSQL, POSTGRES_DISTRO"})
    @ExtendedCases({"MARIADB | MARIADB", "POSTGRES | MYSQL"})
    void findsAndRepairsDifferencesWithEveryKindOfKey(TestServer sourceServer, TestServer targetServer)
            throws Exception {
        try (WorkloadFixture source = new WorkloadFixture(sourceServer).createUserTables(SHOP_TABLES);
                WorkloadFixture target = new WorkloadFixture(targetServer).createUserTables(SHOP_TABLES)) {
            Options.Builder options = createOptions(sourceServer, source, target);
            VerifyResult equalResult = verifySchema(options);
            assertThat(equalResult.isEqual()).isTrue();
            // MySQL adds an index for each foreign key.
            assertThat(equalResult.structureFindings()).hasSize(targetServer == TestServer.POSTGRES_DISTRO ? 2 : 0);
            source.executeSql(
                    "INSERT INTO {parents} VALUES (9, 'it''s; -- é', NULL)",
                    "INSERT INTO {parents} VALUES (5, 'e', 9)",
                    "UPDATE {children} SET <parent> = 5 WHERE <id> = 2",
                    "DELETE FROM {parents} WHERE <id> = 3",
                    "UPDATE {tags} SET <weight> = 0.30000000000000004");
            target.executeSql(
                    "INSERT INTO {events} VALUES ('open', 1.50), (NULL, NULL), ('OPEN', 1.50)",
                    "DELETE FROM {children} WHERE <line> = 2");

            assertThat(summarizeCounts(verifySchema(options)))
                    .isEqualTo(Map.of(
                            "parents",
                            List.of(4L, 2L, 1L, 0L),
                            "children",
                            List.of(3L, 1L, 0L, 1L),
                            "tags",
                            List.of(2L, 0L, 0L, 2L),
                            "events",
                            List.of(4L, 0L, 3L, 0L)));
            assertRepairMakesEqual(options, target);
        }
    }

    @ParameterizedTest
    @CsvSource({"POSTGRES, POSTGRES", "MYSQL, MYSQL", "MARIADB, MARIADB", "POSTGRES, MYSQL"})
    @ExtendedCases({"H2 | H2", "MYSQL | POSTGRES"})
    void repairsEdgeValuesOfEveryType(TestServer sourceServer, TestServer targetServer) throws Exception {
        try (WorkloadFixture source = new WorkloadFixture(sourceServer);
                WorkloadFixture target = new WorkloadFixture(targetServer)) {
            for (WorkloadFixture side : List.of(source, target)) {
                side.useBundledWorkload("alltypes")
                        .setOption("seed", side.equals(source) ? 1 : 2)
                        .setOption("tables.every_key.preload", 15)
                        .setOption("tables.every_value.preload", 15)
                        .setOption("hardChanges.edgeValues", 70)
                        .setOption("transactions", 12)
                        .runCommand(DbLoadgen::reset);
                side.runCommand(DbLoadgen::run);
            }
            assertRepairMakesEqual(createOptions(sourceServer, source, target), target);
        }
    }

    @ParameterizedTest
    @EnumSource(names = {"POSTGRES", "MYSQL"})
    void appliesSelectionFilterAndMappingAndListsWhatIsLeftOut(TestServer server) throws Exception {
        try (WorkloadFixture source = new WorkloadFixture(server).createUserTables(SHOP_TABLES);
                WorkloadFixture target = new WorkloadFixture(server)
                        .createUserTables(
                                "CREATE TABLE {ods_parents} (<parent_id> INT, <code> VARCHAR(20))",
                                "INSERT INTO {ods_parents} VALUES (2, 'b'), (3, 'c'), (0, 'other')")) {
            Supplier<Options.Builder> options = () -> createOptions(server, source, target)
                    .set("verify.excludeTables", "e*,tags")
                    .set("target.map", "parents=ods_parents,parents.id=parent_id")
                    .set("verify.ignoreColumns", "parents.boss")
                    .setOption(VerifyOptions.WHERE, "parents:id > 1");

            VerifyResult result = verifySchema(options.get());

            assertThat(summarizeCounts(result))
                    .isEqualTo(Map.of("parents", List.of(2L, 0L, 0L, 0L), "children", List.of(3L, 3L, 0L, 0L)));
            assertThat(result.exclusions())
                    .extracting(VerifyResult.Exclusion::table, VerifyResult.Exclusion::kind)
                    .containsExactlyInAnyOrder(
                            tuple("events", "table"),
                            tuple("tags", "table"),
                            tuple("parents", "column"),
                            tuple("parents", "rows"));
            for (String[] setting : new String[][] {
                {"verify.tables", "parnets"},
                {"verify.ignoreColumns", "parents.bos"},
                {"verify.where.parents", "idd > 1"},
                {"verify.where.parents", "1 = 1) OR (1 = 1"},
                {"target.map", "parents.idd=x"},
                {"verify.schema", "nowhere"}
            }) {
                assertThatThrownBy(() -> verifySchema(options.get().set(setting[0], setting[1])))
                        .as(setting[1])
                        .isInstanceOf(BadInputException.class);
            }
        }
    }

    @ParameterizedTest
    @CsvSource({
        "POSTGRES, GENERATED BY DEFAULT AS IDENTITY",
        "MYSQL, AUTO_INCREMENT",
        "H2, GENERATED BY DEFAULT AS IDENTITY"
    })
    void listsStructureFindingsAndFailsOnThemOnlyForCutover(TestServer server, String identityClause) throws Exception {
        String parentTable = "CREATE TABLE {p} (<id> INT " + identityClause + " PRIMARY KEY)";
        try (WorkloadFixture source = new WorkloadFixture(server)
                        .createUserTables(
                                parentTable,
                                "CREATE TABLE {c} (<id> BIGINT PRIMARY KEY, <p> INT, <code> VARCHAR(20) UNIQUE, <n> INT, FOREIGN KEY (<p>) REFERENCES {p} (<id>))",
                                "CREATE INDEX <by_n> ON {c} (<n>)");
                WorkloadFixture target = new WorkloadFixture(server)
                        .createUserTables(
                                parentTable, "CREATE TABLE {c} (<id> INT, <p> INT, <code> VARCHAR(10), <n> BIGINT)")) {
            Options.Builder options = createOptions(server, source, target);
            assertThat(ReplicatedPair.runCommand(options, DbLoadgen::verify).getExitCode())
                    .isZero();
            assertThat(ReplicatedPair.runCommand(options.set("verify.cutover", "true"), DbLoadgen::verify)
                            .getExitCode())
                    .isEqualTo(3);
            source.executeSql("INSERT INTO {p} VALUES (1)");

            Map<String, Long> countsByKind = verifySchema(options).structureFindings().stream()
                    .filter(finding -> !finding.detail().contains("index on (p)"))
                    .collect(Collectors.groupingBy(finding -> finding.kind().getLabel(), Collectors.counting()));

            assertThat(countsByKind)
                    .isEqualTo(Map.of(
                            "primary_key",
                            1L,
                            "unique",
                            1L,
                            "foreign_key",
                            1L,
                            "index",
                            1L,
                            "narrower_type",
                            2L,
                            "sequence",
                            1L));
        }
    }
}

package dbloadgen.audit;

import static dbloadgen.audit.AuditResult.Kind.ALTERED;
import static dbloadgen.audit.AuditResult.Kind.DUPLICATED;
import static dbloadgen.audit.AuditResult.Kind.LOST;
import static dbloadgen.audit.AuditResult.Kind.REORDERED;
import static org.assertj.core.api.Assertions.assertThat;

import dbloadgen.DbLoadgen;
import dbloadgen.config.OutputOptions;
import dbloadgen.report.Result;
import dbloadgen.testing.Commands;
import dbloadgen.testing.EmbeddedDebezium;
import dbloadgen.testing.ExtendedCases;
import dbloadgen.testing.ReplicatedPair;
import dbloadgen.testing.TestServer;
import dbloadgen.testing.WorkloadFixture;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.function.Consumer;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.json.JsonMapper;

/** Audits journals against the events that an embedded Debezium engine emits for the same changes. */
@Timeout(240)
class DebeziumAuditTest {
    @TempDir
    Path directory;

    private Result auditEvents(Path journal, List<String> events) throws IOException {
        Path file = Files.write(directory.resolve("events.json"), events);
        return Commands.auditEvents(journal, file, false);
    }

    @ParameterizedTest
    @CsvSource("POSTGRES, true")
    @ExtendedCases("MYSQL | false")
    void acceptsAllTypesAndHardChangesAcrossConnectorRestart(TestServer server, boolean includeSchemas)
            throws Exception {
        Path journal = directory.resolve("journal.jsonl.gz");
        try (WorkloadFixture fixture = new WorkloadFixture(server).useBundledWorkload("cdc-torture")) {
            fixture.setOption("phases", "").setOption("transactions", 1_200).setOption("rate", 1_500);
            fixture.setOption(
                    "tables.large_transaction.hardChanges", "{largeTransaction: 2, largeTransactionRows: 500}");
            fixture.runCommand(DbLoadgen::init);
            try (EmbeddedDebezium debezium = new EmbeddedDebezium(server, fixture, directory, includeSchemas);
                    DbLoadgen loadgen = new DbLoadgen(fixture.createOptions()
                            .setOption(OutputOptions.JOURNAL, journal)
                            .build())) {
                debezium.startCapture();
                CompletableFuture<Result> runFuture = CompletableFuture.supplyAsync(loadgen::endToEnd);
                while (debezium.getEvents().size() < 8_000 && !runFuture.isDone()) {
                    Thread.sleep(100);
                }
                debezium.stopCapture();
                debezium.startCapture();
                Result runResult = runFuture.get();
                debezium.awaitCatchUp();

                AuditResult auditResult =
                        auditEvents(journal, debezium.getEvents()).audit();
                assertThat(auditResult.causes())
                        .allMatch(cause ->
                                cause.kind() == DUPLICATED || cause.hint().contains("REPLICA IDENTITY FULL"));
                assertThat(auditResult.expectedCount())
                        .isEqualTo(runResult.preload().changes().getTotal()
                                + runResult.run().changes().getTotal()
                                + runResult.run().hardChanges().values().stream()
                                        .mapToLong(counts -> counts.getOrDefault("truncate", 0L))
                                        .sum());
            }
        }
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
        POSTGRES | CREATE FUNCTION {bump}() RETURNS void LANGUAGE sql AS 'UPDATE {totals} SET n = n + 1 WHERE k < 3'; CREATE FUNCTION {fire}() RETURNS trigger LANGUAGE plpgsql AS 'BEGIN PERFORM {bump}(); RETURN NULL; END'; CREATE TRIGGER fire AFTER INSERT ON {t} FOR EACH ROW EXECUTE FUNCTION {fire}()
        MYSQL    | CREATE TRIGGER {fire} AFTER INSERT ON {t} FOR EACH ROW UPDATE {totals} SET n = n + 1 WHERE k < 3
        """)
    void judgesOnlyJournalsChangesInTableThatTriggerWrites(TestServer server, String triggerSql) throws Exception {
        Path journal = directory.resolve("journal.jsonl");
        String tableYaml =
                "columns: [{name: k, type: INT4, initializer: Sequence}, {name: v, type: INT8}, {name: n, type: INT4, initializer: 'Literal,0'}]\nkeyColumns: k";
        try (WorkloadFixture fixture = new WorkloadFixture(server)
                .defineTables(
                        directory,
                        "  [{name: t, preload: 5, updateColumns: v}, {name: totals, preload: 5, updateColumns: v, operationPct: {insert: 0, update: 100, delete: 0}}]",
                        Map.of("t", tableYaml, "totals", tableYaml))) {
            fixture.setOption("transactions", 10)
                    .setOption("workerBatchSize", 6)
                    .setOption("workerThreads", 1)
                    .runCommand(DbLoadgen::reset);
            fixture.executeSql(triggerSql);
            try (EmbeddedDebezium debezium = new EmbeddedDebezium(server, fixture, directory, false)) {
                debezium.startCapture();
                ReplicatedPair.runCommand(
                        fixture.createOptions().setOption(OutputOptions.JOURNAL, journal), DbLoadgen::run);
                debezium.awaitCatchUp();
                List<String> events = new ArrayList<>(debezium.getEvents());

                Result result = auditEvents(journal, events);
                assertThat(result.audit().findings()).isEmpty();
                assertThat(result.notes()).anyMatch(note -> note.contains("can change table totals"));

                events.add(events.stream()
                        .filter(event -> event.contains("\"op\":\"c\"") && event.contains("\"table\":\"t\""))
                        .findFirst()
                        .orElseThrow()
                        .replaceAll("\"k\":\\d+", "\"k\":-1"));
                assertThat(auditEvents(journal, events).audit().countsByKind())
                        .isEqualTo(Map.of(AuditResult.Kind.UNEXPECTED, 1L));
            }
        }
    }

    @Test
    void reportsNoFindingsForEnumAndGeneratedColumns() throws Exception {
        Path journal = directory.resolve("journal.jsonl");
        try (WorkloadFixture fixture = new WorkloadFixture(TestServer.MYSQL)
                .useBundledWorkload("shop")
                .setOption("scale", 0.01)
                .setOption("transactions", 10)) {
            fixture.runCommand(DbLoadgen::reset);
            try (EmbeddedDebezium debezium = new EmbeddedDebezium(TestServer.MYSQL, fixture, directory, false)) {
                debezium.startCapture();
                Result runResult = ReplicatedPair.runCommand(
                        fixture.createOptions().setOption(OutputOptions.JOURNAL, journal), DbLoadgen::run);
                debezium.awaitCatchUp();
                AuditResult auditResult =
                        auditEvents(journal, debezium.getEvents()).audit();
                assertThat(auditResult.findings()).isEmpty();
                assertThat(auditResult.expectedCount())
                        .isEqualTo(runResult.run().changes().getTotal());
            }
        }
    }

    @ParameterizedTest
    @EnumSource(names = {"POSTGRES", "MYSQL"})
    void reportsOneFindingPerInjectedFault(TestServer server) throws Exception {
        Path journal = directory.resolve("journal.jsonl");
        try (WorkloadFixture fixture = new WorkloadFixture(server).useBundledWorkload("alltypes")) {
            fixture.setOption("tables.0.preload", 20)
                    .setOption("tables.1.preload", 20)
                    .setOption("transactions", 20);
            fixture.runCommand(DbLoadgen::reset);
            List<String> originalEvents;
            try (EmbeddedDebezium debezium = new EmbeddedDebezium(server, fixture, directory, false)) {
                debezium.startCapture();
                ReplicatedPair.runCommand(
                        fixture.createOptions().setOption(OutputOptions.JOURNAL, journal), DbLoadgen::run);
                debezium.awaitCatchUp();
                originalEvents = debezium.getEvents();
            }
            assertThat(auditEvents(journal, originalEvents).audit().findings()).isEmpty();

            List<Integer> updateIndexes = findTwoUpdatesOfSameRow(originalEvents);
            int firstUpdateIndex = updateIndexes.getFirst();
            Map<AuditResult.Kind, Consumer<List<String>>> faultInjectors = Map.of(
                    LOST,
                    events -> events.remove(firstUpdateIndex),
                    DUPLICATED,
                    events -> events.add(firstUpdateIndex, events.get(firstUpdateIndex)),
                    REORDERED,
                    events -> Collections.swap(events, firstUpdateIndex, updateIndexes.get(1)),
                    ALTERED,
                    events -> events.set(
                            firstUpdateIndex,
                            events.get(firstUpdateIndex).replaceAll("\"c_int4\":[^,]+", "\"c_int4\":5")),
                    AuditResult.Kind.UNEXPECTED,
                    events -> events.add(events.get(firstUpdateIndex).replaceAll("\"id_\":\\d+", "\"id_\":987654")));
            for (AuditResult.Kind kind : faultInjectors.keySet()) {
                List<String> events = new ArrayList<>(originalEvents);
                faultInjectors.get(kind).accept(events);
                Result result = auditEvents(journal, events);
                assertThat(result.audit().countsByKind()).isEqualTo(Map.of(kind, 1L));
                assertThat(result.hasPassedChecks()).isEqualTo(kind == DUPLICATED);
                runScript(fixture, result.audit().findings().getFirst().reproScript());
            }
            fixture.executeSql("DROP TABLE dbloadgen_repro.every_value", "DROP SCHEMA dbloadgen_repro");
        }
    }

    private static List<Integer> findTwoUpdatesOfSameRow(List<String> events) {
        Map<Long, Integer> lastIndexByKey = new HashMap<>();
        for (int i = 0; ; i++) {
            JsonNode event = JsonMapper.shared().readTree(events.get(i));
            if (event.at("/op").asString("").equals("u")
                    && event.at("/after/id_").isNumber()) {
                Integer previousIndex =
                        lastIndexByKey.put(event.at("/after/id_").longValue(), i);
                if (previousIndex != null) {
                    return List.of(previousIndex, i);
                }
            }
        }
    }

    private static void runScript(WorkloadFixture fixture, String script) throws SQLException {
        String sql = script.replaceAll("(?m)^-- .*\n| -- \\w+$", "");
        fixture.executeSql(sql.split(";\n"));
    }
}

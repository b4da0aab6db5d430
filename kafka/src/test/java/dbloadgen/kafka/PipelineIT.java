package dbloadgen.kafka;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.tuple;

import com.sun.net.httpserver.HttpServer;
import dbloadgen.DbLoadgen;
import dbloadgen.audit.AuditResult;
import dbloadgen.audit.stream.MessageSource;
import dbloadgen.audit.stream.StreamMessage;
import dbloadgen.command.AuditCommand;
import dbloadgen.config.Options;
import dbloadgen.config.OutputOptions;
import dbloadgen.config.StreamOptions;
import dbloadgen.report.CheckResult;
import dbloadgen.report.Result;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.avro.Schema;
import org.apache.avro.generic.GenericDatumReader;
import org.apache.avro.generic.GenericDatumWriter;
import org.apache.avro.io.DecoderFactory;
import org.apache.avro.io.Encoder;
import org.apache.avro.io.EncoderFactory;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.RecordsToDelete;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.serialization.ByteArraySerializer;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;
import tools.jackson.databind.json.JsonMapper;

/** Audits what Debezium in Kafka Connect delivers through a real broker. */
@Timeout(240)
class PipelineIT {
    private static final String NO_SCHEMAS =
            "value.converter=org.apache.kafka.connect.json.JsonConverter value.converter.schemas.enable=false ";
    private static final String FLATTENED =
            NO_SCHEMAS + "transforms=flat transforms.flat.type=io.debezium.transforms.ExtractNewRecordState ";
    private static final AtomicInteger SCHEMA_COUNT = new AtomicInteger();
    private static TestPipeline pipeline;

    @TempDir
    Path directory;

    private final String schema = "app" + SCHEMA_COUNT.incrementAndGet();

    @BeforeAll
    static void startPipeline() throws Exception {
        pipeline = new TestPipeline();
    }

    @AfterAll
    static void stopPipeline() throws Exception {
        if (pipeline != null) {
            pipeline.close();
        }
    }

    private static Result runCommand(Options.Builder options, Function<DbLoadgen, Result> command) {
        try (DbLoadgen loadgen = new DbLoadgen(options.build())) {
            return command.apply(loadgen);
        }
    }

    private Result auditJournal(Options.Builder options, Path events) {
        return runCommand(
                options, loadgen -> loadgen.execute(new AuditCommand(List.of(directory.resolve("journal")), events)));
    }

    /** The first case is for every build, and the others for {@code make test-pipelines}. */
    static Stream<String> listConnectorSettings() {
        return Stream.of(
                        "postgres " + FLATTENED
                                + "decimal.handling.mode=double time.precision.mode=connect binary.handling.mode=hex",
                        "postgres decimal.handling.mode=string time.precision.mode=isostring binary.handling.mode=base64-url-safe",
                        "postgres " + NO_SCHEMAS
                                + "decimal.handling.mode=string time.precision.mode=microseconds binary.handling.mode=base64 unavailable.value.placeholder=same",
                        "postgres " + NO_SCHEMAS
                                + "time.precision.mode=nanoseconds column.exclude.list=.*c_int2 column.mask.with.3.chars=.*c_varchar column.truncate.to.4.chars=.*c_nvarchar",
                        "postgres " + NO_SCHEMAS
                                + "time.precision.mode=adaptive_time_microseconds skipped.operations=d",
                        "postgres " + FLATTENED
                                + "transforms.flat.delete.tombstone.handling.mode=rewrite transforms.flat.add.fields=op,table,lsn,source.ts_ms",
                        "postgres " + FLATTENED
                                + "transforms.flat.delete.tombstone.handling.mode=rewrite-with-tombstone transforms=route,flat"
                                + " transforms.route.type=org.apache.kafka.connect.transforms.RegexRouter transforms.route.regex=(app\\d+)\\.\\w+\\.(.*) transforms.route.replacement=$1.routed-$2",
                        "postgres " + FLATTENED + "transforms.flat.delete.tombstone.handling.mode=drop",
                        "postgres " + FLATTENED + "transforms.flat.delete.tombstone.handling.mode=delete-to-tombstone",
                        "mysql " + NO_SCHEMAS,
                        "mysql decimal.handling.mode=double time.precision.mode=connect binary.handling.mode=hex",
                        "mysql " + FLATTENED + "decimal.handling.mode=string")
                .limit(Boolean.getBoolean("extendedCases") ? Long.MAX_VALUE : 1);
    }

    @ParameterizedTest
    @MethodSource("listConnectorSettings")
    void passesCleanStreamAndFindsEachInjectedFault(String serverAndSettings) throws Exception {
        String[] parts = serverAndSettings.split(" ", 2);
        Options.Builder options = pipeline.createSourceOptions(parts[0])
                .workloadConfig("alltypes")
                .set("schema", schema)
                .set("seed", "1")
                .set("tables", "[{name: every_value, preload: 30, updateColumns: 'c_int4, c_numeric'}]")
                .set("transactions", "10")
                .set("target.wait", "30s");
        // In the base64 modes, Debezium sends NULL for an unchanged TOAST value unless the replica identity is FULL.
        runCommand(options.set("cdcReady", "" + parts[1].contains("base64")), DbLoadgen::init);
        Path config = pipeline.startConnector(parts[0], schema, parts[1], directory);
        pipeline.addKafkaOptions(options)
                .setOption(StreamOptions.CONNECTOR_CONFIG, config)
                .setOption(OutputOptions.JOURNAL, directory.resolve("journal"));

        Result result = runCommand(options.set("thresholds.maxLag", "1m"), DbLoadgen::endToEnd);
        pipeline.stopConnector(schema);

        assertThat(result.audit().findings()).isEmpty();
        assertThat(result.checks())
                .allMatch(CheckResult::hasPassed)
                .extracting(CheckResult::name)
                .contains("audit", "maxLag");
        assertThat(result.lag().latencyByTable().get("every_value").max()).isPositive();
        List<String> lines = readTopics();
        Path file = Files.write(directory.resolve("events"), lines);
        if (!parts[1].contains("schemas.enable=false")) {
            assertThat(auditJournal(Options.builder(), file).audit().findings()).isEmpty();
        }
        assertEachFaultIsFound(lines, Options.builder().setOption(StreamOptions.CONNECTOR_CONFIG, config));
    }

    /** Returns the messages of this test's tables as {@code kafka-console-consumer} prints them with their keys. */
    private List<String> readTopics() {
        List<String> lines = new ArrayList<>();
        try (MessageSource source = new KafkaClients()
                .openTopics(
                        pipeline.getBootstrapServers(),
                        Pattern.compile(schema + "\\..*every_value"),
                        Map.of(),
                        false)) {
            while (!source.hasReadBacklog()) {
                for (StreamMessage message : source.pollMessages()) {
                    lines.add(Stream.of(message.key(), message.value())
                            .map(bytes -> bytes == null ? "null" : new String(bytes, UTF_8))
                            .collect(Collectors.joining("\t")));
                }
            }
        }
        return lines;
    }

    private void assertEachFaultIsFound(List<String> lines, Options.Builder options) throws IOException {
        List<Integer> rowIndexes = IntStream.range(0, lines.size())
                .boxed()
                .collect(Collectors.groupingBy(
                        index -> lines.get(index).split("\t")[0], TreeMap::new, Collectors.toList()))
                .values()
                .stream()
                .filter(indexes -> indexes.size() > 4)
                .findFirst()
                .orElseThrow();
        int index = rowIndexes.get(1);
        Map<AuditResult.Kind, Consumer<List<String>>> injectors = Map.of(
                AuditResult.Kind.LOST, events -> events.remove(index),
                AuditResult.Kind.DUPLICATED, events -> events.add(index, events.get(index)),
                AuditResult.Kind.REORDERED, events -> Collections.swap(events, index, rowIndexes.get(2)),
                AuditResult.Kind.ALTERED,
                        events -> events.set(index, events.get(index).replaceAll("\"c_int4\":[^,]+", "\"c_int4\":5")));
        for (AuditResult.Kind kind : injectors.keySet()) {
            List<String> events = new ArrayList<>(lines);
            injectors.get(kind).accept(events);
            assertThat(auditJournal(options, Files.write(directory.resolve("events"), events))
                            .audit()
                            .countsByKind())
                    .isEqualTo(Map.of(kind, 1L));
        }
    }

    @Test
    void passesNativeTypesPartitionsAndTriggersAndFindsRowsThatSnapshotLacks() throws Exception {
        pipeline.executeSql("postgres", """
                CREATE SCHEMA %1$s; SET search_path = %1$s;
                CREATE TABLE t (k int PRIMARY KEY, n numeric, a int[], s text[], i interval, z timetz, b bit(9), d timestamp(0), updated_at timestamptz) PARTITION BY HASH (k);
                CREATE TABLE t0 PARTITION OF t FOR VALUES WITH (MODULUS 2, REMAINDER 0);
                CREATE TABLE t1 PARTITION OF t FOR VALUES WITH (MODULUS 2, REMAINDER 1);
                CREATE FUNCTION touch() RETURNS trigger LANGUAGE plpgsql AS 'BEGIN NEW.updated_at := now(); RETURN NEW; END';
                CREATE TRIGGER touch BEFORE INSERT OR UPDATE ON t FOR EACH ROW EXECUTE FUNCTION touch();
                INSERT INTO t SELECT k, 1.50, '{1,NULL}', '{a,"b \\"c"}', '1 year 2 mons -3 days 04:05:06.7', '01:30+02', B'000000101', '2020-01-02' FROM generate_series(1, 50) k""".formatted(schema));
        Files.writeString(
                directory.resolve("w.yml"), "schema: " + schema + "\ntables: [{name: t, updateColumns: 'n, a, i'}]");
        Files.writeString(Files.createDirectory(directory.resolve("w")).resolve("t.yml"), """
                keyColumns: k
                columns:
                  - {name: k, type: INT4, initializer: Sequence}
                  - {name: n, type: 'NUMERIC(12,2)', nativeType: {postgres: numeric}}
                  - {name: a, type: VARCHAR(99), initializer: 'Pattern,{1#}', nativeType: {postgres: 'integer[]'}}
                  - {name: s, type: VARCHAR(99), initializer: 'Pattern,{@@@}', nativeType: {postgres: 'text[]'}}
                  - {name: i, type: VARCHAR(99), initializer: 'Pattern,# mons 1# days', nativeType: {postgres: interval}}
                  - {name: z, type: VARCHAR(99), initializer: 'Pattern,1#:3#:00+05', nativeType: {postgres: time with time zone}}
                  - {name: b, type: VARCHAR(9), initializer: 'Literal,100000011', nativeType: {postgres: bit(9)}}
                  - {name: d, type: DATETIME}
                  - {name: updated_at, type: TIMESTAMPTZ}
                """);
        pipeline.startConnector("postgres", schema, NO_SCHEMAS, directory);
        Options.Builder options = pipeline.createSourceOptions("postgres")
                .datasetDir(directory)
                .workloadConfig("w")
                .force(true)
                .set("transactions", "5")
                .set("workerBatchSize", "6");
        runCommand(
                options.build().toBuilder().setOption(OutputOptions.JOURNAL, directory.resolve("journal")),
                DbLoadgen::run);
        runCommand(options, DbLoadgen::run);
        Options.Builder auditOptions = pipeline.addKafkaOptions(pipeline.createSourceOptions("postgres"))
                .setOption(StreamOptions.TOPICS, schema + "\\..*");
        runCommand(pipeline.addKafkaOptions(options).setOption(StreamOptions.TOPICS, schema + "\\..*"), DbLoadgen::run);

        Result result = auditJournal(auditOptions, null);
        assertThat(result.audit().findings()).isEmpty();
        assertThat(result.verify().resultsByTable().get("t").sampleDifferences())
                .isEmpty();
        assertThat(result.checks())
                .extracting(CheckResult::name, CheckResult::hasPassed)
                .containsExactly(tuple("audit", true), tuple("final-state", true));

        pipeline.stopConnector(schema);
        pipeline.executeSql("postgres", "INSERT INTO " + schema + ".t (k) VALUES (-1), (-2)");
        assertThat(auditJournal(auditOptions, null)
                        .verify()
                        .resultsByTable()
                        .get("t")
                        .missingCount())
                .isEqualTo(2);
        deleteAllMessages("t0", "t1");
        assertThat(auditJournal(auditOptions.set("target.wait", "0"), null).checks())
                .singleElement()
                .returns(CheckResult.Outcome.NOT_RUN, CheckResult::outcome)
                .extracting(CheckResult::finding)
                .asString()
                .contains("retention");
        assertThatThrownBy(() -> auditJournal(
                        auditOptions.setOption(StreamOptions.TOPICS, "none").set("target.wait", "0"), null))
                .hasMessageContaining("No topic matches");
    }

    @Test
    void decodesAvroWithSchemasFromRegistry() throws Exception {
        String schemaText = """
                {"type":"record","name":"Envelope","fields":[{"name":"after","type":["null",{"type":"record","name":"Value","fields":[
                  {"name":"k","type":"int"},
                  {"name":"price","type":{"type":"bytes","connect.name":"org.apache.kafka.connect.data.Decimal","connect.parameters":{"scale":"3"}}},
                  {"name":"at","type":["null",{"type":"long","connect.name":"io.debezium.time.NanoTimestamp"}]}]}]},
                 {"name":"source","type":{"type":"record","name":"Source","fields":[{"name":"schema","type":"string"},{"name":"table","type":"string"}]}},
                 {"name":"op","type":"string"}]}""";
        Schema avroSchema = new Schema.Parser().parse(schemaText);
        ByteArrayOutputStream message = new ByteArrayOutputStream();
        message.write(new byte[] {0, 0, 0, 0, 7});
        Encoder encoder = EncoderFactory.get().directBinaryEncoder(message, null);
        new GenericDatumWriter<>(avroSchema)
                .write(
                        new GenericDatumReader<>(avroSchema)
                                .read(
                                        null,
                                        DecoderFactory.get()
                                                .jsonDecoder(
                                                        avroSchema,
                                                        "{\"after\":{\"Value\":{\"k\":1,\"price\":\"\\u0005\\u00dc\",\"at\":{\"long\":1000001000}}},\"source\":{\"schema\":\"s\",\"table\":\"t\"},\"op\":\"c\"}")),
                        encoder);
        try (KafkaProducer<byte[], byte[]> producer = new KafkaProducer<>(
                Map.<String, Object>of("bootstrap.servers", pipeline.getBootstrapServers()),
                new ByteArraySerializer(),
                new ByteArraySerializer())) {
            producer.send(new ProducerRecord<>(schema, message.toByteArray())).get();
        }
        Files.writeString(directory.resolve("journal"), """
                {"journalVersion":1,"workload":"w","database":"postgres","seed":1,"referenceDate":"2026-01-01","startedAt":"2026-01-01T00:00:00Z",\
                "tables":{"t":{"schema":"s","keyless":false,"sharedKeys":false,"key":["k"],"columns":{"k":"INT4","price":"NUMERIC(9,2)","at":"DATETIME(6)"}}}}
                {"tx":1,"table":"t","kind":"insert","key":{"k":1},"set":{"price":"1.50","at":"1970-01-01 00:00:01.000001"}}
                {"end":true}
                """);
        HttpServer registry = HttpServer.create(
                new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0, "/schemas/ids/7", exchange -> {
                    exchange.sendResponseHeaders(
                            "Basic dTpw".equals(exchange.getRequestHeaders().getFirst("Authorization")) ? 200 : 401, 0);
                    JsonMapper.shared().writeValue(exchange.getResponseBody(), Map.of("schema", schemaText));
                });
        registry.start();
        try {
            Options.Builder options =
                    pipeline.addKafkaOptions(Options.builder()).setOption(StreamOptions.TOPICS, schema);
            assertThatThrownBy(() -> auditJournal(options, null)).hasMessageContaining("give --schema-registry");
            Result result = auditJournal(
                    options.setOption(
                            StreamOptions.SCHEMA_REGISTRY,
                            "http://u:p@127.0.0.1:" + registry.getAddress().getPort()),
                    null);
            assertThat(result.checks()).singleElement().returns(true, CheckResult::hasPassed);
            assertThat(result.settings().commandLine()).doesNotContain("u:p");
        } finally {
            registry.stop(0);
        }
    }

    private void deleteAllMessages(String... tables) throws Exception {
        try (Admin admin = Admin.create(Map.of("bootstrap.servers", pipeline.getBootstrapServers()))) {
            admin.deleteRecords(Stream.of(tables)
                            .collect(Collectors.toMap(
                                    table -> new TopicPartition(schema + "." + schema + "." + table, 0),
                                    _ -> RecordsToDelete.beforeOffset(-1))))
                    .all()
                    .get();
        }
    }
}

package dbloadgen.server;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.ByteArrayInputStream;
import java.net.InetAddress;
import java.net.Socket;
import java.net.URI;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.json.JsonMapper;

@Timeout(90)
class ApiIT {
    @TempDir
    static Path directory;

    private static ServerProcess server;

    @BeforeAll
    static void startServer() throws Exception {
        server = new ServerProcess(directory);
    }

    @AfterAll
    static void stopServer() throws Exception {
        server.close();
    }

    @Test
    void listsCatalogAndValidatesRequest() throws Exception {
        assertThat(server.getJson("workloads").findValuesAsString("name")).contains("odd", "shop");
        assertThat(server.getJson("initializers").toString()).contains("Email,locale");
        assertThat(server.getJson("connections").toString()).contains("closed").doesNotContain(ServerProcess.PASSWORD);
        assertThat(server.getJson("openapi.json").get("paths").propertyNames())
                .contains("/api/runs/{id}/events", "/api/validate");
        JsonNode validation = server.callForJson(
                "POST",
                "validate",
                "{'workload': 'shop', 'overrides': {'scale': 0.5, 'operationPct': {'insert': 40, 'update': 50}}}");
        assertThat(validation.get("commandLine").asString())
                .isEqualTo(
                        "./dbloadgen.sh end-to-end --workload-config shop --scale 0.5 --set operationPct.insert=40 --set operationPct.update=50");
        assertThat(validation.at("/preview/tables/3/preload").asLong()).isEqualTo(5_000);
    }

    @Test
    void streamsAdjustsAndStopsRunAndRejectsSecondRun() throws Exception {
        String runPath = server.startRun(
                "{'workload': 'odd', 'overrides': {'duration': '1h', 'rate': 0.01, 'interval': '200ms'}}");
        assertThat(server.callApi("POST", "runs", "{}").statusCode()).isEqualTo(409);
        server.waitForEvent(runPath, "event: interval");
        assertThat(server.callApi("PUT", runPath + "/rate", "{'rate': -1}").statusCode())
                .isEqualTo(400);
        server.callForJson("PUT", runPath + "/rate", "{'rate': 500}");
        server.waitForEvent(runPath, "\"transactions\":2,");
        server.waitForEvent(runPath, "\"targetRate\":500.0");
        assertThat(server.callApi("GET", "metrics", "").body()).contains("dbloadgen_changes_total{kind=\"insert\"");
        assertThat(server.callForJson("POST", runPath + "/stop", "")
                        .get("status")
                        .asString())
                .isEqualTo("stopped");
        JsonNode result = server.getJson(runPath + "/result");
        assertThat(result.at("/run/transactions").asLong()).isGreaterThan(1);
        assertThat(result.at("/notes/0").asString()).contains("the rate was changed to 500");
        assertThat(server.callApi("GET", runPath + "/report", "").body()).contains("&lt;img id=injected");
        assertThat(server.callApi("PUT", runPath + "/rate", "{'rate': 5}").statusCode())
                .isEqualTo(409);
    }

    @Test
    void servesRepairScriptOfVerify() throws Exception {
        for (String body : List.of(
                "{'command': 'reset', 'connection': 'h2file'}",
                "{'command': 'init', 'connection': 'h2file', 'overrides': {'schema': 'copy'}}")) {
            server.waitForEvent(server.startRun(body), "event: end");
        }
        String runPath = server.startRun(
                "{'command': 'verify', 'connection': 'h2file', 'targetConnection': 'h2file', 'overrides': {'target.schema': 'copy'}, 'repair': true}");
        server.waitForEvent(runPath, "event: end");

        assertThat(server.callApi("GET", runPath + "/repair", "").body())
                .contains("INSERT INTO \"copy\"")
                .endsWith("COMMIT;\n");
    }

    @Test
    void reportsFailuresWithExitCodesAndNoPassword() throws Exception {
        String rejectedRunPath = server.startRun("{'command': 'run'}");
        server.waitForEvent(rejectedRunPath, "event: end");
        assertThat(server.getJson(rejectedRunPath).toString())
                .contains("\"exitCode\":2", "in-memory H2 loses its data");
        String unreachableRunPath = server.startRun("{'command': 'init', 'connection': 'closed'}");
        server.waitForEvent(unreachableRunPath, "event: end");
        assertThat(server.getJson(unreachableRunPath).toString())
                .contains("\"exitCode\":1", "Cannot connect")
                .doesNotContain(ServerProcess.PASSWORD);
        HttpResponse<String> testResponse = server.callApi("POST", "connections/closed/test", "");
        assertThat(testResponse.statusCode()).isEqualTo(502);
        assertThat(testResponse.body()).doesNotContain(ServerProcess.PASSWORD);
        String sweepRunPath = server.startRun(
                "{'command': 'sweep', 'overrides': {'transactions': 2}, 'sweep': {'vary': 'workerThreads', 'values': '1,2', 'reset': true}}");
        server.waitForEvent(sweepRunPath, "event: end");
        assertThat(server.getJson(sweepRunPath + "/result").at("/sweep/points").size())
                .isEqualTo(2);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            {'overrides': {'duration': 'soon'}}                  | 400 | --duration
            {'url': 'jdbc:h2:mem:x'}                             | 400 | no field
            {'connection': 'jdbc:h2:mem:x'}                      | 400 | no such connection
            {'targetConnection': 'jdbc:h2:mem:x'}                | 400 | no such connection
            {'workload': 'datasets/odd.yml'}                     | 400 | no such workload
            {'command': 'import-schema'}                         | 400 | no command
            {'overrides': {'scripts': [{'sql': 'SELECT 1'}]}}    | 400 | cannot be overridden
            {'overrides': {'scripts.0.sql': 'SELECT 1'}}         | 400 | cannot be overridden
            {'overrides': {'parameters': {'file': 'x'}}}         | 400 | cannot be overridden
            {'overrides': {'dataset': 'odd'}}                    | 400 | cannot be overridden
            {'overrides': {'tables.0.name': 'x'}}                | 400 | cannot be overridden
            {'overrides': {'variables.x': '1 OR 1'}}             | 400 | a number
            {'overrides': {'rate': '${scale}'}}                  | 400 | plain value
            {'command': 'sweep', 'sweep': {'vary': 'afterInit', 'values': 'x'}} | 400 | cannot be overridden
            {'force': true}                                      | 403 | --force
            {                                                    | 400 | not valid JSON
            """)
    void rejectsDisallowedRequestFields(String body, int expectedStatus, String expectedDetail) throws Exception {
        HttpResponse<String> response = server.callApi("POST", "runs", body);
        assertThat(response.statusCode()).isEqualTo(expectedStatus);
        assertThat(response.headers().firstValue("Content-Type").orElseThrow()).startsWith("application/problem+json");
        assertThat(JsonMapper.shared().readTree(response.body()).get("detail").asString())
                .contains(expectedDetail);
    }

    @Test
    void rejectsUnauthorizedCrossSiteAndOversizedRequests() throws Exception {
        String authorization = "Bearer " + server.token;
        for (String path : List.of("api/runs", "api/metrics", "api/runs;x.js", "api/runs/x.js", "%61pi/runs")) {
            assertThat(server.sendRequest(server.createRequest(path)).statusCode())
                    .as(path)
                    .isEqualTo(401);
        }
        assertThat(server.sendRequest(server.createRequest("api/runs").header("Authorization", authorization + "0"))
                        .statusCode())
                .isEqualTo(401);
        assertThat(server.sendRequest(server.createRequest("stray.html")).statusCode())
                .isEqualTo(404);
        assertThat(server.sendRequest(server.createRequest("api/health")).statusCode())
                .isEqualTo(200);
        assertThat(server.sendRequest(server.createRequest("api/runs")
                                .header("Authorization", authorization)
                                .header("Origin", "http://example.com"))
                        .statusCode())
                .isEqualTo(403);
        HttpRequest.BodyPublisher chunkedBody =
                HttpRequest.BodyPublishers.ofInputStream(() -> new ByteArrayInputStream(new byte[70_000]));
        assertThat(server.sendRequest(server.createRequest("api/runs")
                                .header("Authorization", authorization)
                                .POST(chunkedBody))
                        .statusCode())
                .isEqualTo(413);
        try (Socket socket = new Socket(
                InetAddress.getLoopbackAddress(), URI.create(server.url).getPort())) {
            socket.getOutputStream().write("GET / HTTP/1.0\r\nHost: example.com\r\n\r\n".getBytes(UTF_8));
            assertThat(new String(socket.getInputStream().readAllBytes(), UTF_8))
                    .startsWith("HTTP/1.1 403");
        }
    }

    @Test
    void restoresRunsAndMarksInterruptedRunAfterRestart(@TempDir Path serverDirectory) throws Exception {
        String finishedRunPath;
        String interruptedRunPath;
        try (ServerProcess firstServer = new ServerProcess(serverDirectory)) {
            finishedRunPath = firstServer.startRun("{'overrides': {'transactions': 4}}");
            firstServer.waitForEvent(finishedRunPath, "event: end");
            interruptedRunPath = firstServer.startRun("{'overrides': {'duration': '1h'}}");
            firstServer.killProcess();
        }
        try (ServerProcess restartedServer = new ServerProcess(serverDirectory)) {
            assertThat(restartedServer.getJson("runs").findValuesAsString("status"))
                    .containsExactly("interrupted", "done");
            assertThat(restartedServer
                            .getJson(finishedRunPath + "/result")
                            .at("/run/transactions")
                            .asLong())
                    .isEqualTo(4);
            assertThat(restartedServer
                            .callApi("GET", interruptedRunPath + "/result", "")
                            .statusCode())
                    .isEqualTo(404);
        }
    }
}

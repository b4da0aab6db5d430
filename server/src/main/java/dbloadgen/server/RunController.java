package dbloadgen.server;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNullElse;

import dbloadgen.model.BadInputException;
import dbloadgen.report.HtmlReport;
import dbloadgen.report.PrometheusCollector;
import dbloadgen.report.Result;
import dbloadgen.report.json.JsonReport;
import io.swagger.v3.oas.annotations.Operation;
import io.swagger.v3.oas.annotations.media.Content;
import io.swagger.v3.oas.annotations.media.Schema;
import jakarta.servlet.http.HttpServletResponse;
import java.io.IOException;
import java.io.OutputStream;
import java.time.Duration;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.Semaphore;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.springframework.core.io.FileSystemResource;
import org.springframework.core.io.Resource;
import org.springframework.http.HttpHeaders;
import org.springframework.http.HttpStatus;
import org.springframework.http.MediaType;
import org.springframework.http.ResponseEntity;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.PathVariable;
import org.springframework.web.bind.annotation.PostMapping;
import org.springframework.web.bind.annotation.PutMapping;
import org.springframework.web.bind.annotation.RequestBody;
import org.springframework.web.bind.annotation.RequestHeader;
import org.springframework.web.bind.annotation.RequestMapping;
import org.springframework.web.bind.annotation.RequestParam;
import org.springframework.web.bind.annotation.ResponseStatus;
import org.springframework.web.bind.annotation.RestController;
import org.springframework.web.server.ResponseStatusException;
import tools.jackson.databind.json.JsonMapper;

/** The endpoints that start, stream, adjust, stop and retrieve runs. */
@RestController
@RequestMapping("/api")
final class RunController {
    record RateRequest(
            @Schema(description = "A rate per second, or max for no limit. 0 pauses the run.", example = "500")
            @Nullable
            String rate) {}

    private static final MediaType HTML_UTF_8 = new MediaType(MediaType.TEXT_HTML, UTF_8);
    private static final Duration EVENT_POLL_INTERVAL = Duration.ofMillis(500);
    private static final int MAX_COMPARED_RUNS = 10;

    /**
     * Each event stream occupies a server thread, and threads must remain available for a request that stops the run.
     */
    private static final int MAX_EVENT_STREAMS = 64;

    private final RunExecutor executor;
    private final RunStore store;
    private final Semaphore eventStreamPermits = new Semaphore(MAX_EVENT_STREAMS);

    RunController(RunExecutor executor, RunStore store) {
        this.executor = executor;
        this.store = store;
    }

    @Operation(operationId = "start", summary = "Starts a command. Responds with 409 while another is running.")
    @ResponseStatus(HttpStatus.ACCEPTED)
    @io.swagger.v3.oas.annotations.parameters.RequestBody(
            content = @Content(schema = @Schema(ref = RunRequestSchema.REFERENCE)))
    @PostMapping("/runs")
    RunRecord startRun(@RequestBody Map<String, Object> request, HttpServletResponse response) {
        RunRecord run = executor.startRun(request);
        response.setHeader(HttpHeaders.LOCATION, "/api/runs/" + run.id());
        return run;
    }

    @Operation(operationId = "runs", summary = "Lists the runs, newest first.")
    @GetMapping("/runs")
    List<RunRecord> listRuns(@RequestParam(defaultValue = "100") int limit) {
        return store.listNewestRuns(limit);
    }

    @Operation(operationId = "run", summary = "Returns one run.")
    @GetMapping("/runs/{id}")
    RunRecord getRun(@PathVariable String id) {
        return store.getRun(id);
    }

    @Operation(operationId = "rate", summary = "Changes the rate of an active run or end-to-end command until it ends.")
    @PutMapping("/runs/{id}/rate")
    RunRecord setRate(@PathVariable String id, @RequestBody RateRequest rateRequest) {
        RunExecutor.ActiveRun activeRun = executor.requireRunning(id);
        if (!Set.of("run", "end-to-end").contains(activeRun.runRecord().command())) {
            throw new ResponseStatusException(
                    HttpStatus.CONFLICT,
                    "The rate can be changed only for run and end-to-end, but the command of run " + id + " is "
                            + activeRun.runRecord().command() + ".");
        }
        activeRun.loadgen().setRate(requireNonNullElse(rateRequest.rate(), ""));
        return store.getRun(id);
    }

    @Operation(operationId = "stop", summary = "Stops a run and stores its result.")
    @PostMapping("/runs/{id}/stop")
    RunRecord stopRun(@PathVariable String id) {
        executor.findLatestRun(id).ifPresent(RunExecutor::stopRun);
        return store.getRun(id);
    }

    @Operation(operationId = "result", summary = "Returns a run's result, as --json writes it.")
    @GetMapping("/runs/{id}/result")
    ResponseEntity<Resource> getResult(@PathVariable String id) {
        return ResponseEntity.ok()
                .contentType(MediaType.APPLICATION_JSON)
                .body(new FileSystemResource(store.requireResultFile(id)));
    }

    @Operation(operationId = "repair", summary = "Returns a verify command's repair script, as --repair writes it.")
    @GetMapping("/runs/{id}/repair")
    ResponseEntity<Resource> getRepairScript(@PathVariable String id) {
        return ResponseEntity.ok()
                .contentType(new MediaType(MediaType.TEXT_PLAIN, UTF_8))
                .body(new FileSystemResource(store.requireRepairFile(id)));
    }

    @Operation(
            operationId = "report",
            summary = "Returns a run's report, as --html writes it, or its comparison with other runs.")
    @GetMapping("/runs/{id}/report")
    ResponseEntity<String> getReport(@PathVariable String id, @RequestParam(defaultValue = "") List<String> with) {
        if (with.size() >= MAX_COMPARED_RUNS) {
            throw new BadInputException(
                    "At most " + MAX_COMPARED_RUNS + " runs can be compared, but the parameter \"with\" adds "
                            + with.size() + " to this run. Remove some of them.");
        }
        Map<String, Result> results = new LinkedHashMap<>();
        Stream.concat(Stream.of(id), with.stream())
                .forEach(runId -> results.put(runId, JsonReport.readResult(store.requireResultFile(runId))));
        return ResponseEntity.ok().contentType(HTML_UTF_8).body(HtmlReport.formatResults(results));
    }

    @Operation(operationId = "metrics", summary = "Returns the latest run's metrics in the Prometheus text format.")
    @GetMapping("/metrics")
    void writeMetrics(HttpServletResponse response) throws IOException {
        response.setContentType("text/plain; version=0.0.4; charset=utf-8");
        executor.getLatestRun()
                .map(latestRun -> latestRun.eventLog().getMetrics())
                .orElseGet(PrometheusCollector::new)
                .writeMetrics(response.getOutputStream());
    }

    @Operation(
            operationId = "events",
            summary =
                    "Streams a run as server-sent events: message and interval from its start, progress, and finally end.")
    @GetMapping("/runs/{id}/events")
    void streamEvents(
            @PathVariable String id,
            @RequestHeader(name = "Last-Event-ID", defaultValue = "0") long lastEventId,
            HttpServletResponse response)
            throws IOException {
        String runId = store.getRun(id).id();
        if (!eventStreamPermits.tryAcquire()) {
            throw new ResponseStatusException(
                    HttpStatus.TOO_MANY_REQUESTS,
                    "The limit of " + MAX_EVENT_STREAMS
                            + " concurrent event streams is reached. Close one, or retry later.");
        }
        try {
            response.setContentType(MediaType.TEXT_EVENT_STREAM_VALUE);
            OutputStream out = response.getOutputStream();
            RunEventLog eventLog = executor.findLatestRun(runId)
                    .map(RunExecutor.ActiveRun::eventLog)
                    .orElse(null);
            if (eventLog != null) {
                streamUntilEnd(eventLog, Math.max(0, lastEventId), out);
            }
            writeEvent(new RunEventLog.Event(0, "end", () -> store.getRun(runId)), out);
        } finally {
            eventStreamPermits.release();
        }
    }

    private static void streamUntilEnd(RunEventLog eventLog, long lastEventId, OutputStream out) throws IOException {
        long lastSentNumber = lastEventId;
        boolean isRunning = true;
        while (isRunning) {
            isRunning = !eventLog.getEndSignal().isRaised();
            for (RunEventLog.Event event : eventLog.listEventsAfter(lastSentNumber)) {
                writeEvent(event, out);
                lastSentNumber = event.sequenceNumber();
            }
            RunEventLog.Event progressEvent = eventLog.getProgressEvent();
            if (progressEvent != null) {
                writeEvent(progressEvent, out);
            } else {
                // Writes an SSE comment, which fails if the client has disconnected.
                out.write(":\n\n".getBytes(UTF_8));
            }
            out.flush();
            eventLog.getEndSignal().sleepUnlessRaised(EVENT_POLL_INTERVAL);
        }
    }

    private static void writeEvent(RunEventLog.Event event, OutputStream out) throws IOException {
        String idLine = event.sequenceNumber() == 0 ? "" : "id: " + event.sequenceNumber() + "\n";
        out.write((idLine + "event: " + event.name() + "\ndata: "
                        + JsonMapper.shared()
                                .writeValueAsString(event.dataSupplier().get()) + "\n\n")
                .getBytes(UTF_8));
    }
}

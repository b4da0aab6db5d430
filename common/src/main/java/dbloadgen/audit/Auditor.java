package dbloadgen.audit;

import dbloadgen.engine.BackgroundTasks;
import dbloadgen.engine.StopSignal;
import dbloadgen.metrics.LagStats;
import dbloadgen.rows.RowSource;
import dbloadgen.verify.VerifyResult;
import java.sql.SQLException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.function.LongSupplier;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Checks a stream of change events against journals. It reads the stream from its creation on. Both inputs are partitioned
 * on disk by row, so they are read independently, and memory use depends on the largest partition.
 */
public final class Auditor implements AutoCloseable {
    /**
     * The result of an audit.
     * @param ambiguity why there is no verdict, or null if there is one
     * @param finalState the comparison of the stream's final state with the source's tables, or null if there was none
     * @param lag null unless a {@link LagPeriod} was given
     * @param notes what was skipped or not judged
     */
    public record Outcome(
            JournalHeader header,
            AuditResult auditResult,
            @Nullable String ambiguity,
            @Nullable VerifyResult finalState,
            @Nullable LagStats lag,
            List<String> notes) {}

    /** The part of a run whose lag is measured, on the clock of the commit and arrival times. */
    public record LagPeriod(LongSupplier microsClock, long startMicros, long endMicros) {}

    /**
     * How to end an audit.
     *
     * @param timeout how long a live stream may take to catch up, after its backlog has been read
     * @param source the tables to compare the final state with, or null
     */
    public record Request(
            List<JournalReader> journals,
            Duration timeout,
            @Nullable RowSource source,
            @Nullable LagPeriod lagPeriod) {}

    private static final Duration POLL_INTERVAL = Duration.ofMillis(10);

    /** A live stream that has had no event for this long is matched even if it has too few events. */
    private static final long IDLE_NANOS = TimeUnit.SECONDS.toNanos(2);

    /** A stream that has had an event this recently when the wait ends is behind. What it lacks may still come. */
    private static final Duration MAX_DELIVERY_GAP = Duration.ofSeconds(5);

    private final long startNanos = System.nanoTime();
    private final AuditScope scope;
    private final EventSource source;
    private final StreamEvents events = new StreamEvents();
    private final StopSignal closeSignal = new StopSignal();
    private final CompletableFuture<Void> reading;
    private @Nullable StreamLagRecorder lagRecorder;

    /** The time that has been waited since the last event. Matching pauses the reading, so it does not count. */
    private long idleNanos;

    public Auditor(AuditScope scope, EventSource source) {
        this.scope = scope;
        this.source = source;
        this.reading = CompletableFuture.runAsync(
                () -> source.readEvents(scope, events, closeSignal), BackgroundTasks::startDaemon);
    }

    /** Waits until {@code count} events have been read, or none has come for {@code timeout}. */
    public void awaitEventCount(long count, Duration timeout, StopSignal stopSignal) {
        long lastCount = 0;
        long lastEventNanos = System.nanoTime();
        while (lastCount < count
                && System.nanoTime() - lastEventNanos < timeout.toNanos()
                && pauseWhileReading(stopSignal)) {
            lastEventNanos = events.getEventCount() == lastCount ? lastEventNanos : System.nanoTime();
            lastCount = events.getEventCount();
        }
        if (lastCount == 0 && count > 0 && !stopSignal.isRaised()) {
            source.requireReadable();
        }
    }

    /** Returns false if the stream has ended or {@code stopSignal} is raised. */
    private boolean pauseWhileReading(StopSignal stopSignal) {
        if (reading.isDone()) {
            BackgroundTasks.rethrowUnchecked(reading.handle((_, failure) -> failure == null ? null : failure.getCause())
                    .join());
            return false;
        }
        return stopSignal.sleepUnlessRaised(POLL_INTERVAL);
    }

    /** Reads the journals, waits for the stream, and judges it. Raising {@code stopSignal} ends the wait. */
    public Outcome finishAudit(Request request, StopSignal stopSignal) throws SQLException {
        try (JournalChanges changes = new JournalChanges(scope.getRules())) {
            request.journals().forEach(journal -> journal.readEntries(scope, changes));
            boolean isReading = true;
            while (isReading && !(source.isLive() && source.hasReadBacklog())) {
                isReading = pauseWhileReading(stopSignal);
            }
            long deadline = System.nanoTime() + request.timeout().toNanos();
            long matchedCount = -1;
            while (true) {
                isReading =
                        isReading && awaitMoreEvents(changes.getRequiredCount(), matchedCount, deadline, stopSignal);
                synchronized (events) {
                    matchedCount = events.getEventCount();
                    MatchPass pass = matchEvents(changes, request.lagPeriod());
                    if (!isReading || !pass.findings.awaitsEvents()) {
                        boolean isDelivering = source.isLive()
                                && !stopSignal.isRaised()
                                && idleNanos
                                        < Math.min(
                                                MAX_DELIVERY_GAP.toNanos(),
                                                request.timeout().toNanos() / 2);
                        pass.isBehind = isDelivering && pass.mayGetMoreEvents();
                        return createOutcome(pass, request);
                    }
                }
            }
        }
    }

    /** Waits until another match is worthwhile. Returns false if it is to be the last one. */
    private boolean awaitMoreEvents(long requiredCount, long matchedCount, long deadline, StopSignal stopSignal) {
        long waitStart = System.nanoTime();
        long lastPollNanos = waitStart;
        long count = matchedCount;
        while (System.nanoTime() < deadline && pauseWhileReading(stopSignal)) {
            long now = System.nanoTime();
            long previousCount = count;
            count = events.getEventCount();
            idleNanos = count == previousCount ? idleNanos + now - lastPollNanos : 0;
            lastPollNanos = now;
            boolean mayBeComplete =
                    count >= requiredCount && (idleNanos > IDLE_NANOS / 10 || now - waitStart > IDLE_NANOS);
            if (count != matchedCount && (mayBeComplete || idleNanos > IDLE_NANOS)) {
                return true;
            }
        }
        return false;
    }

    private MatchPass matchEvents(JournalChanges changes, @Nullable LagPeriod lagPeriod) {
        MatchPass firstPass = runPass(changes, lagPeriod, null);
        return firstPass.needsSecondPass() ? runPass(changes, lagPeriod, firstPass) : firstPass;
    }

    private MatchPass runPass(JournalChanges changes, @Nullable LagPeriod lagPeriod, @Nullable MatchPass previous) {
        MatchPass pass = new MatchPass(scope, changes, events, source, previous);
        lagRecorder = lagPeriod == null ? null : new StreamLagRecorder(scope, lagPeriod);
        pass.matchAllRows(lagRecorder == null ? _ -> {} : lagRecorder);
        return pass;
    }

    private Outcome createOutcome(MatchPass pass, Request request) throws SQLException {
        if (pass.findings.awaitsEvents()) {
            source.requireReadable();
        }
        List<String> notes = Stream.of(scope.listExclusions(), source.listNotes(), pass.listNotes())
                .flatMap(List::stream)
                .collect(Collectors.toCollection(ArrayList::new));
        VerifyResult finalState = null;
        if (pass.isBehind) {
            notes.add("Changes that had no event when the wait ended: " + pass.findings.countLostChanges() + ".");
        } else if (request.source() != null && hasWholeTables(pass)) {
            finalState = new FinalStateComparator(scope).compareTables(request.source(), events, pass);
            if (!finalState.isEqual() && !source.listTrimmedPartitions().isEmpty()) {
                finalState = null;
                notes.add("The final state cannot be judged, because Kafka has deleted the oldest messages of "
                        + source.listTrimmedPartitions().getFirst().topic() + ".");
            }
        } else if (request.source() != null) {
            notes.add(
                    "The final state was not compared with the source, because the connector skips the snapshot or some operations.");
        }
        return new Outcome(
                scope.getHeader(),
                pass.toResult(Math.round((System.nanoTime() - startNanos) / 1e6) / 1e3),
                pass.describeAmbiguity(),
                finalState,
                lagRecorder == null ? null : lagRecorder.computeStats(),
                notes);
    }

    private boolean hasWholeTables(MatchPass pass) {
        PipelineRules rules = scope.getRules();
        return rules.takesSnapshot()
                && rules.getSkippedKinds().stream()
                        .allMatch(kind -> kind == ChangeEvent.Kind.TRUNCATE && !pass.hasTruncates());
    }

    @Override
    public void close() {
        closeSignal.raise();
        events.close();
    }
}

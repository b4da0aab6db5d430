package dbloadgen.audit;

import dbloadgen.engine.StopSignal;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** A stream of change events that a replication pipeline emitted. */
public interface EventSource {
    /** A partition whose oldest messages were deleted before they were read. {@code firstMark} is that of its first streamed event, and may be unknown. */
    record TrimmedPartition(String topic, LogMark firstMark) {}

    /** Receives the decoded events. */
    interface EventConsumer {
        /**
         * Accepts one event. The keys differ only for a primary key update, and are empty for a truncate.
         *
         * @param partition the Kafka partition, or 0
         */
        void acceptEvent(
                AuditTable table,
                List<@Nullable Object> oldKey,
                List<@Nullable Object> newKey,
                ChangeEvent event,
                int partition);
    }

    /**
     * Passes the events of the scope's tables to {@code consumer} in stream order, until the stream ends or
     * {@code closeSignal} is raised. It is called once, on a thread that is abandoned if it stays blocked.
     *
     * @throws dbloadgen.model.BadInputException if the stream is not in the expected format
     */
    void readEvents(AuditScope scope, EventConsumer consumer, StopSignal closeSignal);

    /** Returns whether the stream has no end, as a topic has none. */
    boolean isLive();

    /** Returns whether all messages that the stream had at the start have been read. */
    boolean hasReadBacklog();

    /** Throws if missing events would not be the pipeline's fault, as when the broker is down. */
    void requireReadable();

    /** Returns whether the connector's configuration or the events' schemas tell how values are encoded. */
    boolean knowsEncodings();

    /** Returns the sequence numbers of the deletes that should have had a tombstone by now. */
    Set<Long> listDeletesWithoutTombstone();

    List<TrimmedPartition> listTrimmedPartitions();

    /** Returns one message for each category of event or value that has been skipped so far. */
    List<String> listNotes();
}

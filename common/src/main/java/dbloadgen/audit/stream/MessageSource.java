package dbloadgen.audit.stream;

import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Delivers the messages of a file or of some topics. One thread polls it, and any may call its other methods. */
public interface MessageSource extends AutoCloseable {
    /** One partition of a topic. */
    record Partition(String topic, int number) {}

    /** Returns the next messages, which for a live source may be none; or null at the end of a file. */
    @Nullable
    List<StreamMessage> pollMessages();

    /** Returns whether more messages can arrive at any time. */
    boolean isLive();

    /** Returns whether all messages that existed at the first poll have been delivered. */
    boolean hasReadBacklog();

    /** Throws if the source cannot be reached or has no topic, so that missing messages prove nothing. */
    void requireReadable();

    /** Returns the partitions whose oldest messages had been deleted when they were first read. */
    Set<Partition> listTrimmedPartitions();

    @Override
    void close();
}

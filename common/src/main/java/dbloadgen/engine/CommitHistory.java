package dbloadgen.engine;

import java.util.AbstractList;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The latest commits of one transaction source, within a memory limit. They are sequential, so a server that has lost one
 * has lost all later ones too. The worker that holds the source uses it.
 */
final class CommitHistory {
    private static final int MAX_CHUNK_BYTES = 256 << 10;
    private static final int MIN_CHUNK_COUNT = 8;

    private final Deque<CommitChunk> chunks = new ArrayDeque<>();
    private final long maxBytes;
    private long retainedBytes;
    private boolean truncated;
    private @Nullable String serverEpoch;

    CommitHistory(long maxBytes) {
        this.maxBytes = maxBytes;
    }

    /** @param epoch identifies the server that acknowledged the commit */
    void addCommit(CommitRecord commit, String epoch) {
        serverEpoch = epoch;
        int requiredBytes = CommitChunk.computeMaxBytes(commit);
        if (chunks.isEmpty() || chunks.getLast().getRemainingBytes() < requiredBytes) {
            chunks.addLast(new CommitChunk(
                    Math.max(requiredBytes, Math.clamp(maxBytes / MIN_CHUNK_COUNT, 0, MAX_CHUNK_BYTES))));
            retainedBytes += chunks.getLast().getCapacity();
            while (retainedBytes > maxBytes && chunks.size() > 1) {
                retainedBytes -= chunks.removeFirst().getCapacity();
                truncated = true;
            }
        }
        chunks.getLast().addCommit(commit);
    }

    /** Returns whether it has commits that a server other than the one with {@code epoch} acknowledged. */
    boolean needsCheck(String epoch) {
        return !chunks.isEmpty() && !epoch.equals(serverEpoch);
    }

    /** Returns a view of the commits, preceded by {@code laterCommits}. */
    List<CommitRecord> listNewestFirst(List<CommitRecord> laterCommits) {
        int offset = laterCommits.size();
        int size = offset + chunks.stream().mapToInt(CommitChunk::getSize).sum();
        return new AbstractList<>() {
            @Override
            public CommitRecord get(int index) {
                return index < offset ? laterCommits.get(index) : getFromEnd(index - offset);
            }

            @Override
            public int size() {
                return size;
            }
        };
    }

    private CommitRecord getFromEnd(int index) {
        int remaining = index;
        for (CommitChunk chunk : chunks.reversed()) {
            if (remaining < chunk.getSize()) {
                return chunk.getCommit(chunk.getSize() - 1 - remaining);
            }
            remaining -= chunk.getSize();
        }
        throw new IndexOutOfBoundsException(index);
    }

    /** Returns whether older commits have been dropped. */
    boolean isTruncated() {
        return truncated;
    }

    /** Forgets all commits, once it is known which of them have survived. */
    void clearCommits() {
        chunks.clear();
        retainedBytes = 0;
        truncated = false;
    }
}

package dbloadgen.engine;

import dbloadgen.model.Phase;
import java.util.concurrent.TimeUnit;

/**
 * The scheduled start time and change count of a worker's next transaction. Times are in nanoseconds since the run
 * began.
 *
 * @param changeCount 0 means to wait until {@code dueTime} and then request another slot
 * @param rateVersion the number of rate changes before the slot was assigned
 */
public record ScheduledSlot(long dueTime, int changeCount, Phase phase, long phaseEnd, int rateVersion) {
    /** A shorter start delay is attributed to timer jitter. */
    static final long LATE_THRESHOLD_NANOS = TimeUnit.MILLISECONDS.toNanos(10);
}

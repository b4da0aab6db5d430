package dbloadgen.engine;

import dbloadgen.metrics.RateStats;
import dbloadgen.model.Phase;
import dbloadgen.model.RandomStream;
import dbloadgen.model.Schedule;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/**
 * Assigns time slots to workers. Due times depend only on the schedule, not on the database's response times (open
 * loop). When workers fall behind, nothing is queued: the backlog is the number of due changes minus the number of
 * assigned ones.
 */
final class RateScheduler {
    /**
     * The last changes of a phase may start this long after its end, so that a short delay does not count them as
     * missed.
     */
    private static final long GRACE_PERIOD_NANOS = TimeUnit.MILLISECONDS.toNanos(100);

    private final Schedule schedule;
    private final RandomStream random;
    private final PhaseCursor phaseCursor;
    private final OverdueTransactionTracker overdueTracker;

    /**
     * Counted from the start of the run, as is {@code schedulePosition}: the fractional change number that determines
     * the next due time.
     */
    private long assignedChanges;

    private double schedulePosition;
    private long missedChanges;
    private long rescheduledNoOps;
    private long earliestDueTime;
    private int rateVersion;

    RateScheduler(Schedule schedule, long seed, OverdueTransactionTracker overdueTracker) {
        this.overdueTracker = overdueTracker;
        this.schedule = schedule;
        this.random = new RandomStream(seed, -1);
        this.phaseCursor = new PhaseCursor(schedule);
    }

    synchronized ScheduledSlot nextSlot(int workerId, long now) {
        skipEndedPhases(now);
        Phase phase = phaseCursor.getPhase();
        long remainingChanges = phase.isRateLimited() ? phaseCursor.getChangeQuota() - assignedChanges : Long.MAX_VALUE;
        if (now >= schedule.duration().toNanos()) {
            return createSlot(Long.MAX_VALUE, 0);
        } else if (workerId >= phase.workerCount() || remainingChanges <= 0) {
            return createSlot(Math.max(phaseCursor.getPhaseEnd(), now + GRACE_PERIOD_NANOS / 20), 0);
        }
        int changeCount = (int) Math.min(
                remainingChanges,
                phase.getMinTransactionSize()
                        + random.below(phase.getMaxTransactionSize() - phase.getMinTransactionSize() + 1L));
        if (!phase.isRateLimited()) {
            return createSlot(now, changeCount);
        }
        long dueTime = Math.max(earliestDueTime, phaseCursor.computeDueTime(schedulePosition));
        assignedChanges += changeCount;
        if (schedule.arrivals() == Schedule.Arrivals.EVEN || changeCount == remainingChanges) {
            schedulePosition = (double) assignedChanges;
        } else {
            // Sample the earliest of the remaining arrivals, which are uniform over the remaining time. This is a
            // Poisson process conditioned on the phase's exact total.
            schedulePosition += (phaseCursor.getChangeQuota() - schedulePosition)
                    * (1 - Math.pow(random.nextDouble(), changeCount / (double) (remainingChanges - changeCount)));
        }
        return createSlot(dueTime, changeCount);
    }

    /** Returns the next slot if it is in the phase of {@code currentSlot} and no worker has been free for it, and otherwise null. */
    synchronized @Nullable ScheduledSlot pollOverdueSlot(int workerId, ScheduledSlot currentSlot, long now) {
        boolean isOverdue = now < currentSlot.phaseEnd()
                && currentSlot.phaseEnd() == phaseCursor.getPhaseEnd()
                && !isExpired(currentSlot)
                && (!currentSlot.phase().isRateLimited() || getBacklogAge(now) >= ScheduledSlot.LATE_THRESHOLD_NANOS);
        ScheduledSlot slot = isOverdue ? nextSlot(workerId, now) : null;
        return slot == null || slot.changeCount() == 0 ? null : slot;
    }

    /** Changes the rate. Overdue changes count as missed, and assigned slots that are not yet due expire. */
    synchronized void setRate(double rate, long now) {
        recordBacklog(now);
        phaseCursor.setRate(rate, now);
        long dueChanges = (long) phaseCursor.countScheduledChanges(now);
        missedChanges += Math.max(0, dueChanges - assignedChanges);
        assignedChanges = dueChanges;
        schedulePosition = (double) dueChanges;
        rateVersion++;
    }

    synchronized boolean isExpired(ScheduledSlot slot) {
        return slot.rateVersion() != rateVersion;
    }

    private ScheduledSlot createSlot(long dueTime, int changeCount) {
        return new ScheduledSlot(dueTime, changeCount, phaseCursor.getPhase(), phaseCursor.getPhaseEnd(), rateVersion);
    }

    private void skipEndedPhases(long now) {
        while (now
                        >= phaseCursor.getPhaseEnd()
                                + (assignedChanges < phaseCursor.getChangeQuota() ? GRACE_PERIOD_NANOS : 0)
                && !phaseCursor.isLastPhase()) {
            overdueTracker.recordWaits(
                    phaseCursor, schedulePosition, phaseCursor.getChangeQuota() - assignedChanges, now);
            missedChanges += phaseCursor.getChangeQuota() - assignedChanges;
            assignedChanges = phaseCursor.getChangeQuota();
            schedulePosition = (double) assignedChanges;
            phaseCursor.advancePhase();
            overdueTracker.beginPhase();
        }
    }

    /**
     * Makes {@code changeCount} unexecuted changes of {@code slot} due again. They count as missed if its phase has
     * ended or the rate has changed.
     */
    synchronized void rescheduleChanges(ScheduledSlot slot, long changeCount, long now) {
        if (!slot.phase().isRateLimited()) {
            return;
        } else if (slot.phaseEnd() != phaseCursor.getPhaseEnd() || isExpired(slot)) {
            missedChanges += changeCount;
            return;
        }
        earliestDueTime = Math.max(earliestDueTime, Math.min(now, phaseCursor.computeDueTime(schedulePosition)));
        assignedChanges -= changeCount;
        schedulePosition = schedule.arrivals() == Schedule.Arrivals.EVEN
                ? (double) assignedChanges
                : Math.min(schedulePosition, phaseCursor.getChangeQuota() - 1.0);
    }

    /**
     * Like {@link #rescheduleChanges}, for changes that affected no row. They count as missed instead if nearly all
     * changes affect no row.
     */
    synchronized void rescheduleNoOpChanges(ScheduledSlot slot, long changeCount, long now) {
        if (rescheduledNoOps < 4 * assignedChanges + 100) {
            rescheduledNoOps += changeCount;
            rescheduleChanges(slot, changeCount, now);
        } else {
            missedChanges += changeCount;
        }
    }

    /** Returns the number of changes due by {@code now}, and how many of them are missed or overdue. */
    synchronized RateStats computeRateStats(long now) {
        long overdueChanges = countOverdueChanges(now);
        return new RateStats(assignedChanges + overdueChanges, missedChanges + overdueChanges, 0, null);
    }

    private long countOverdueChanges(long now) {
        skipEndedPhases(now);
        return now >= phaseCursor.getPhaseEnd()
                ? phaseCursor.getChangeQuota() - assignedChanges
                : Math.max(0, Math.min(phaseCursor.getChangeQuota() - assignedChanges, (long)
                        (phaseCursor.countScheduledChanges(now) - schedulePosition)));
    }

    /** Records the wait times of the overdue transactions, which will never start. */
    synchronized void recordBacklog(long now) {
        long overdueChanges = countOverdueChanges(now);
        overdueTracker.recordWaits(phaseCursor, schedulePosition, overdueChanges, now);
    }

    /** Returns how long the oldest overdue transaction has waited for a worker, in nanoseconds. */
    synchronized long getBacklogAge(long now) {
        return countOverdueChanges(now) == 0 || overdueTracker.isExhausted(phaseCursor.getPhase())
                ? 0
                : now - Math.max(earliestDueTime, phaseCursor.computeDueTime(schedulePosition));
    }

    /** Marks {@code workerId} as idle for the rest of the phase of {@code slot}. */
    synchronized void markIdle(int workerId, ScheduledSlot slot) {
        if (slot.phaseEnd() == phaseCursor.getPhaseEnd()) {
            overdueTracker.markIdle(workerId);
        }
    }

    static double toSeconds(long nanos) {
        return Math.round(nanos / 1e3) / 1e6;
    }
}

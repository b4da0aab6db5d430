package dbloadgen.audit;

import static java.util.Objects.requireNonNullElse;

import java.util.HashMap;
import java.util.List;
import java.util.LongSummaryStatistics;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Tells whether an event belongs to the journals, or to an earlier or a later run. It uses only the source's own clock and
 * log offsets. Where a journal or an event lacks both, it uses the range of the events that matched.
 */
final class StreamWindow {
    enum Position {
        BEFORE,
        INSIDE,
        /** The event may be the journal's, but is no fault if it is not. */
        UNCERTAIN,
        /** After the end of a journal; there may be a later one. */
        AFTER
    }

    /** The marks at which one journal began and ended. */
    record Span(LogMark start, LogMark end) {}

    private static final int MILLIS_PER_SECOND = 1_000;

    private final List<Span> spans;
    private final @Nullable MatchedRange matchedRange;

    /** @param matchedRange from an earlier pass, or null */
    StreamWindow(List<Span> spans, @Nullable MatchedRange matchedRange) {
        this.spans = spans;
        this.matchedRange = matchedRange;
    }

    /** Returns whether the event and the journals have a time or an offset by which to locate it. */
    boolean canLocate(ChangeEvent event) {
        LogMark mark = event.metadata().logMark();
        for (Span span : spans) {
            if ((mark.millis() == 0 || span.start().millis() == 0)
                    && (mark.offset() == 0 || span.start().offset() == 0)) {
                return false;
            }
        }
        return true;
    }

    /** Returns whether {@code mark} is certainly before the first journal. */
    boolean precedesJournals(LogMark mark) {
        LogMark start = spans.getFirst().start();
        return locateByClock(mark.millis(), start.millis(), 0) == Position.BEFORE;
    }

    /** Returns whether {@code mark} is certainly after the last journal. */
    boolean followsJournals(LogMark mark) {
        Span span = spans.getLast();
        return locateByClock(mark.millis(), span.start().millis(), span.end().millis()) == Position.AFTER;
    }

    Position locateEvent(ChangeEvent event, int tableIndex) {
        LogMark mark = event.metadata().logMark();
        Position result = Position.BEFORE;
        for (Span span : spans) {
            Position byClock = locateByClock(
                    mark.millis(), span.start().millis(), span.end().millis());
            Position byOffset = locateByOffset(
                    mark.offset(), span.start().offset(), span.end().offset());
            // A failover can invalidate either, so an event is outside only if neither puts it inside.
            if (byClock == Position.INSIDE || byOffset == Position.INSIDE) {
                return Position.INSIDE;
            }
            Position position =
                    byClock == null ? byOffset : byOffset == null || byOffset == byClock ? byClock : Position.UNCERTAIN;
            if (position == null && matchedRange != null && matchedRange.containsEvent(event, tableIndex)) {
                return Position.INSIDE;
            } else if (result != Position.UNCERTAIN && position != Position.BEFORE) {
                result = requireNonNullElse(position, Position.UNCERTAIN);
            }
        }
        return result;
    }

    /** Returns null if it is unknown. Some producers truncate their timestamps to seconds. */
    private static @Nullable Position locateByClock(long millis, long start, long end) {
        long resolution = millis % MILLIS_PER_SECOND == 0 ? MILLIS_PER_SECOND : 1;
        if (millis == 0 || start == 0) {
            return null;
        } else if (millis <= start) {
            return millis + resolution <= start ? Position.BEFORE : Position.UNCERTAIN;
        }
        return end == 0
                ? null
                : millis > end ? Position.AFTER : millis + resolution > end ? Position.UNCERTAIN : Position.INSIDE;
    }

    private static @Nullable Position locateByOffset(long offset, long start, long end) {
        if (offset == 0 || start == 0) {
            return null;
        }
        return offset < start ? Position.BEFORE : end == 0 ? null : offset < end ? Position.INSIDE : Position.AFTER;
    }

    /** The first and the last event of the journals' inserts, which do not match by chance: by commit time, or else by sequence within a table.
     */
    static final class MatchedRange {
        private static final int ALL_TABLES = -1;

        private final Map<Integer, LongSummaryStatistics> rangesByTable = new HashMap<>();

        void addRow(RowHistory row) {
            for (int i = 0; i < row.changes.size() && row.faults.isEmpty(); i++) {
                if (row.eventIndexByChange[i] >= 0 && row.changes.get(i).kind() == ChangeEvent.Kind.INSERT) {
                    ChangeEvent event = row.events.get(row.eventIndexByChange[i]);
                    rangesByTable
                            .computeIfAbsent(selectRange(event, row.table.index()), _ -> new LongSummaryStatistics())
                            .accept(getOrder(event));
                }
            }
        }

        private static int selectRange(ChangeEvent event, int tableIndex) {
            return event.metadata().logMark().millis() == 0 ? tableIndex : ALL_TABLES;
        }

        private static long getOrder(ChangeEvent event) {
            long millis = event.metadata().logMark().millis();
            return millis == 0 ? event.sequence() : millis;
        }

        private boolean containsEvent(ChangeEvent event, int tableIndex) {
            LongSummaryStatistics range = rangesByTable.get(selectRange(event, tableIndex));
            return range != null && getOrder(event) >= range.getMin() && getOrder(event) <= range.getMax();
        }
    }
}

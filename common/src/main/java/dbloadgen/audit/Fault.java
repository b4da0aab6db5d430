package dbloadgen.audit;

import org.jspecify.annotations.Nullable;

/**
 * A faulty change, a faulty event, or a faulty pair of both, within one row's history.
 *
 * @param changeIndex {@link #NONE} for an event without a change
 * @param eventIndex {@link #NONE} for a change without an event
 * @param column the column with a wrong value, or null
 * @param expectedValue what that column should have had, or null
 */
record Fault(
        AuditResult.Kind kind,
        int changeIndex,
        int eventIndex,
        Reason reason,
        @Nullable AuditColumn column,
        @Nullable Object expectedValue) {
    static final int NONE = -1;

    /** The known causes, each with a hint for the user. */
    enum Reason {
        UNKNOWN(""),
        NO_EVENTS(
                "No change of this table has an event. Check that the connector is running and captures it, and that --topics matches its topic."),
        TRUNCATE(
                "A truncate has no event. Debezium omits them unless skipped.operations is none; to accept that, set it to t in --connector-config."),
        REMOVED_BEFORE_SNAPSHOT(
                "A later snapshot has no event for a deleted row, so a consumer keeps it. Keep the replication slot or the binary log, or empty the target before a new snapshot."),
        STALE_REPLAY("An earlier event came again and the later ones did not, so a consumer ends with an old row."),
        SEVERAL_PARTITIONS(
                "The table has no key, so a row's events go to different partitions, which have no common order. Set message.key.columns, or give its topic one partition."),
        WRONG_SIDE_OF_TRUNCATE("The event is on the wrong side of a truncate."),
        PLACEHOLDER(
                "A key update created the new row with the placeholder for an unchanged TOAST value. Set REPLICA IDENTITY FULL, or use the reselect post processor."),
        TOAST_AS_NULL(
                "A large value that the update did not change arrived as NULL, as it does with binary.handling.mode=base64. Set REPLICA IDENTITY FULL."),
        UNSIGNED_OVERFLOW("An unsigned value above 2^63 arrived negative. Set bigint.unsigned.handling.mode=precise."),
        NULL_REPLACED(
                "A NULL arrived as a value. If that is the column's default, set value.converter.replace.null.with.default=false, and likewise for ExtractNewRecordState."),
        COLUMN_ABSENT("The events lack the column. If that is intended, give --connector-config or --ignore-columns."),
        ENCODING("The default encoding was assumed. If the connector uses another, give --connector-config."),
        BEFORE_IMAGE("The event's before image differs from the row's previous state."),
        MESSAGE_KEY("The message's key is not the row's, so partitioning and compaction will misplace it."),
        TOMBSTONE("A delete has no tombstone although tombstones.on.delete is true, so compaction keeps the key.");

        final String hint;

        Reason(String hint) {
            this.hint = hint;
        }
    }

    Fault(AuditResult.Kind kind, int changeIndex, int eventIndex, Reason reason) {
        this(kind, changeIndex, eventIndex, reason, null, null);
    }

    /** Returns whether later events can still remove it. */
    boolean mayResolve() {
        return kind == AuditResult.Kind.LOST
                || reason == Reason.STALE_REPLAY
                || reason == Reason.TOMBSTONE
                || reason == Reason.WRONG_SIDE_OF_TRUNCATE;
    }
}

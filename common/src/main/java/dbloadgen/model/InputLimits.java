package dbloadgen.model;

import java.time.Duration;

/** The upper limits on input files and workload settings. They are documented in docs/configuration.md. */
public final class InputLimits {
    public static final long MAX_FILE_BYTES = 256L << 20;
    public static final int MAX_LINE_CHARS = 1 << 20;
    public static final int MAX_NESTING_DEPTH = 20;
    public static final int MAX_ALIASES = 1_000;
    public static final int MAX_ALIASED_NODES = 200_000;
    public static final int MAX_FORMULA_CHARS = 4 << 20;
    public static final int MAX_TOTAL_FORMULA_CHARS = 16 << 20;
    public static final int MAX_CSV_CELLS = 20_000;

    /** Large enough for a value of {@link #MAX_VALUE_LENGTH} bytes in hexadecimal. */
    public static final int MAX_CSV_ROW_CHARS = 33 << 20;

    public static final int MAX_JOURNAL_LINE_CHARS = 8 << 20;
    public static final int MAX_THREADS = 5_000;
    public static final int MAX_VALUE_LENGTH = 16 << 20;
    public static final int MAX_COLUMNS = 1_000;
    public static final int MAX_PRECISION = 65;
    public static final int MAX_LIST_SIZE = 100_000;
    public static final int MAX_PIPELINE_DEPTH = 1_000;
    public static final int MAX_BATCH_SIZE = 1_000_000;
    public static final int MAX_NODES = 1_024;
    public static final int MAX_REPEATS = 10_000;
    public static final int MAX_PHASES = 100_000;
    public static final int MAX_SHARED_KEYS = 1_000_000;
    public static final double MAX_RATE = 1e8;
    public static final long MAX_ROWS = 1_000_000_000_000L;
    public static final Duration MAX_DURATION = Duration.ofDays(3_650);

    private InputLimits() {}

    /** Returns the maximum size of a result file or of one change event, each of which is parsed into memory. */
    public static long getMaxDocumentBytes() {
        return Math.min(MAX_FILE_BYTES, Runtime.getRuntime().maxMemory() / 10);
    }

    /** Returns the maximum number of JSON tokens in a result file, a change event or a journal line. */
    public static long getMaxJsonTokens() {
        return getMaxDocumentBytes() / 16;
    }

    public static String describeDocumentLimit() {
        return "The limit is " + (getMaxDocumentBytes() >> 20) + " MiB and " + getMaxJsonTokens()
                + " JSON tokens; it grows with the heap (JAVA_OPTS=-Xmx4g) up to " + (MAX_FILE_BYTES >> 20) + " MiB.";
    }
}

package dbloadgen.server;

import dbloadgen.config.WorkloadOptions;
import dbloadgen.language.SqlCondition;
import dbloadgen.model.BadInputException;
import dbloadgen.model.ValueText;
import java.util.regex.Pattern;

/**
 * The workload keys that a REST client may override. This is an allowlist, so that a new key is rejected until it is
 * known to contain no SQL and no path. No value may be a formula, a list or a mapping.
 */
final class OverrideAllowlist {
    private static final String CHANGE_KEYS_REGEX =
            "operationPct\\.\\w+|hardChanges\\.\\w+|keyDistribution|sharedKeys|sharedKeysPct";
    private static final String PHASE_KEYS_REGEX = "duration|rate|workerThreads|workerBatchSize";
    private static final Pattern ALLOWED_KEY_PATTERN = Pattern.compile(String.join(
            "|",
            CHANGE_KEYS_REGEX,
            "referenceDate|locale|onError|cdcReady",
            "workerBatchSize|preloadThreads|preloadBatchSize|buildIndexes|buildKeys|workerBatchSleep|workerThreadSleep",
            "allTablesAllThreads|statementMode|pipelineDepth|arrivals|warmup|reconnectTimeout|thresholds\\.\\w+",
            "tables\\.[^.]+\\.(preload|fanOut|weight|updateColumns|" + CHANGE_KEYS_REGEX + ")",
            "phases\\.[^.]+\\.(" + PHASE_KEYS_REGEX + ")",
            "scripts\\.[^.]+\\.weight"));
    private static final Pattern PLAIN_VALUE_PATTERN = Pattern.compile("[\\w .,:%+-]{0,200}");

    private OverrideAllowlist() {}

    static void requireAllowed(String key, String value) {
        if (key.matches("variables\\.\\w+")) {
            // Formulas and scripts interpolate a variable's text into SQL and file names.
            rejectUnless(
                    value.matches("-?\\d{1,19}(\\.\\d{1,19})?|true|false"),
                    key + " can only be set to a number, true or false through the REST API.");
        } else if (key.matches("verify\\.where\\.[\\w*]+")) {
            rejectUnless(
                    SqlCondition.parseCondition(value).isPlain(),
                    key
                            + " can only compare columns and literals through the REST API. Set other conditions in the workload file.");
        } else if (key.matches("verify\\.(tables|excludeTables|ignoreColumns|live|cutover)|target\\.map")) {
            rejectUnless(
                    value.matches("[\\w .,*=-]{0,2000}"),
                    key
                            + " takes one string of names with commas between them, or true or false, through the REST API.");
        } else if (key.matches("(target\\.|verify\\.)?schema")) {
            rejectUnless(
                    value.matches("\\w{1,63}"),
                    key + " can only be set to letters, digits and underscores through the REST API.");
        } else {
            rejectUnless(
                    WorkloadOptions.findByWorkloadKey(key)
                            .map(option -> option.restField() != null)
                            .orElseGet(() -> ALLOWED_KEY_PATTERN.matcher(key).matches()),
                    "The key " + ValueText.quoteForMessage(key)
                            + " cannot be overridden through the REST API. Check its spelling, or set it in the workload file.");
            rejectUnless(
                    PLAIN_VALUE_PATTERN.matcher(value).matches(),
                    ValueText.quoteForMessage(key)
                            + " takes one plain value through the REST API. Use at most 200 letters, digits, spaces and _.,:%+- characters, with no formula or list.");
        }
    }

    private static void rejectUnless(boolean condition, String message) {
        if (!condition) {
            throw new BadInputException(message);
        }
    }
}

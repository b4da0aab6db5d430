package dbloadgen.model;

import java.util.Map;

/**
 * How a run sends its scripts.
 *
 * @param reportsStatements whether each statement is timed, which needs a round trip for each
 * @param connectsPerScript whether each execution of a script has a new connection
 * @param executionsPerWorker the number of executions after which a worker ends
 * @param rateLabels by script name, the text after its number of executions per minute in the report
 */
public record ScriptExecution(
        Protocol protocol,
        boolean reportsStatements,
        boolean connectsPerScript,
        long executionsPerWorker,
        Map<String, String> rateLabels) {
    /** How variables reach the server. All but {@code AUTO} are pgbench's modes. */
    public enum Protocol {
        /** The result is that of {@code SIMPLE}, but a value is bound wherever that means the same. */
        AUTO,
        SIMPLE,
        EXTENDED,
        PREPARED;

        public boolean bindsAllVariables() {
            return this == EXTENDED || this == PREPARED;
        }
    }

    public ScriptExecution {
        rateLabels = Map.copyOf(rateLabels);
    }

    /** Returns whether the statements of a transaction may share a round trip outside an explicit pipeline. */
    public boolean batchesStatements() {
        return protocol == Protocol.AUTO && !reportsStatements;
    }
}

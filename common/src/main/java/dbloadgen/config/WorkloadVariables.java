package dbloadgen.config;

import dbloadgen.language.FormulaExpander;
import dbloadgen.language.OperandConverter;
import dbloadgen.language.SqlText;
import dbloadgen.model.BadInputException;
import dbloadgen.model.InputLimits;
import dbloadgen.model.ValueText;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Set;

/** Holds a workload's variables, and expands the formulas in its files. */
final class WorkloadVariables {
    /** The values of these keys are data or SQL, or have been expanded already. */
    private static final Set<String> UNEXPANDED_KEY_NAMES = Set.of("data", "sql", "variables");

    private final Map<String, Object> values = new LinkedHashMap<>();
    private final ConfigErrors errors;
    private final int nodeNumber;
    private final int nodeCount;
    private long expandedCharCount;
    private boolean scaleUsed;

    WorkloadVariables(YamlMappingReader workloadMapping, ConfigErrors errors) {
        this.errors = errors;
        double scale =
                workloadMapping.parseOrDefault("scale", 1.0, text -> YamlMappingReader.parseNumber(text, 1e-6, 1e9));
        this.nodeCount = (int) workloadMapping.getInteger("nodes", 1, InputLimits.MAX_NODES, 1);
        values.put("scale", OperandConverter.parseLiteral(FormulaExpander.formatValue(scale)));
        values.put("nodes", (long) nodeCount);
        int requestedNodeNumber = (int) workloadMapping.getInteger("node", 1, InputLimits.MAX_NODES, 1);
        if (requestedNodeNumber > nodeCount) {
            workloadMapping.reportError(
                    "node",
                    "node is " + requestedNodeNumber + ", but nodes is " + nodeCount + ". Use a node from 1 to "
                            + nodeCount + ", or increase --nodes.");
        }
        this.nodeNumber = Math.min(requestedNodeNumber, nodeCount);
        values.put("node", (long) nodeNumber);
        values.put("check_target", workloadMapping.getBoolean("checkTarget", false));
        values.putAll(mergeVariables(workloadMapping));
        workloadMapping.getEntries("requires").forEach((formula, entry) -> {
            if (Boolean.FALSE.equals(errors.callOrReport(entry.location(), () -> evaluateCondition(formula)))) {
                errors.addError(
                        entry.location(),
                        entry.value() instanceof YamlNode.Scalar scalar
                                ? scalar.value()
                                : "the requires condition " + formula + " is false.");
            }
        });
    }

    private boolean evaluateCondition(String formula) {
        try {
            return OperandConverter.isTruthy(FormulaExpander.evaluateExpression(formula, values));
        } catch (BadInputException e) {
            throw wrapFormulaError(e);
        }
    }

    /** Returns the workload's variables, overridden by those under the key {@code variables} of {@code mapping}. */
    Map<String, Object> mergeVariables(YamlMappingReader mapping) {
        Map<String, Object> mergedValues = new LinkedHashMap<>(values);
        mapping.getEntries("variables").forEach((name, entry) -> {
            String text = entry.value() instanceof YamlNode.Scalar scalar ? scalar.value() : "";
            if (!name.matches("[\\p{L}_][\\p{L}\\d_]*")
                    || entry.value() instanceof YamlNode.Sequence
                    || entry.value() instanceof YamlNode.Mapping) {
                errors.addError(
                        entry.location(),
                        "the variable " + ValueText.quoteForMessage(name)
                                + " is invalid. Use a name of letters, digits and underscores, and a single value.");
            } else {
                mergedValues.put(name, SqlText.fromDefinition(expandText(text, mergedValues, entry.location())));
            }
        });
        return mergedValues;
    }

    Map<String, Object> getValues() {
        return Collections.unmodifiableMap(values);
    }

    double getScale() {
        return SqlText.unwrapValue(values.get("scale")) instanceof Number number ? number.doubleValue() : 1;
    }

    /**
     * This and {@link #getNodeCount} return the workload keys, even if a variable of the same name has another value.
     */
    int getNodeNumber() {
        return nodeNumber;
    }

    int getNodeCount() {
        return nodeCount;
    }

    /** Returns whether any formula expanded so far refers to {@code scale}. */
    boolean isScaleUsed() {
        return scaleUsed;
    }

    /** Returns a copy of {@code yamlNode} with its formulas expanded. */
    YamlNode expandNode(YamlNode yamlNode) {
        if (yamlNode instanceof YamlNode.Scalar scalar) {
            return new YamlNode.Scalar(scalar.location(), expandText(scalar.value(), values, scalar.location()));
        } else if (yamlNode instanceof YamlNode.Sequence sequence) {
            return new YamlNode.Sequence(
                    sequence.location(),
                    sequence.items().stream().map(this::expandNode).toList());
        } else if (yamlNode instanceof YamlNode.Mapping mapping) {
            Map<String, YamlNode.Entry> entries = new LinkedHashMap<>(mapping.entries());
            entries.replaceAll((key, entry) -> UNEXPANDED_KEY_NAMES.contains(key)
                    ? entry
                    : new YamlNode.Entry(entry.location(), expandNode(entry.value())));
            return new YamlNode.Mapping(mapping.location(), entries);
        }
        return yamlNode;
    }

    private String expandText(String text, Map<String, Object> variableValues, SourceLocation location) {
        if (!text.contains("${")) {
            return text;
        }
        scaleUsed |= text.matches("(?s).*\\bscale\\b.*");
        String expandedText = "1";
        try {
            expandedText = FormulaExpander.expandFormulas(text, variableValues);
        } catch (BadInputException e) {
            errors.addError(location, wrapFormulaError(e).getMessage());
        }
        expandedCharCount += Math.max(text.length(), expandedText.length());
        if (expandedCharCount > InputLimits.MAX_TOTAL_FORMULA_CHARS) {
            errors.addError(
                    location,
                    "the formulas expanded so far exceed the limit of " + InputLimits.MAX_TOTAL_FORMULA_CHARS
                            + " characters in total. Shorten them.");
            throw errors.toException();
        }
        return expandedText;
    }

    private static BadInputException wrapFormulaError(BadInputException cause) {
        return new BadInputException(
                "a formula is invalid: " + cause.getMessage().replaceFirst("[^?]$", "$0."));
    }
}

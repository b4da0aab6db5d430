package dbloadgen.language;

import static java.util.Objects.requireNonNullElse;
import static java.util.stream.Collectors.joining;

import dbloadgen.language.SqlLexer.Token;
import dbloadgen.language.SqlLexer.TokenKind;
import dbloadgen.model.BadInputException;
import dbloadgen.model.Script;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.TimeUnit;
import java.util.function.Function;
import java.util.function.UnaryOperator;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.apache.commons.lang3.StringUtils;

/** Parses a script in pgbench's format into instructions. */
public final class ScriptParser {
    /**
     * The parser settings that depend on the database or the workload.
     *
     * @param generatorFactory creates the expression for a {@code generate} call from its argument
     *
     */
    public record Settings(boolean backslashEscapes, Function<String, Expression> generatorFactory) {}

    private static final Pattern META_COMMAND_PATTERN = Pattern.compile("(?s)\\\\(\\w*)\\s*(.*?)\\s*");
    private static final Pattern SLEEP_PATTERN = Pattern.compile("(?i)(:\\S+|\\d+)\\s*(us|ms|s)?");
    private static final Pattern FOR_PATTERN =
            Pattern.compile("(?is)(" + SqlLexer.IDENTIFIER_REGEX + ")\\s+from\\s(.*?)\\sto\\s(.*)");
    private static final int SUMMARY_LENGTH = 60;

    private final Settings settings;
    private final VariableTable variableTable = new VariableTable();
    private final List<Instruction> instructions = new ArrayList<>();
    private final ControlFlowBuilder controlFlow = new ControlFlowBuilder(instructions, variableTable);
    private final Map<String, Integer> requiredVariables = new LinkedHashMap<>();
    private final Set<String> assignedVariables = new HashSet<>();
    private final Set<String> predefinedVariables;
    private final List<Token> statementTokens = new ArrayList<>();
    private boolean hasCaptures;
    private boolean inPipeline;
    private int line;

    private ScriptParser(Script script, Settings settings) {
        this.settings = settings;
        this.predefinedVariables = script.variables().keySet();
    }

    /**
     * Compiles {@code script} into instructions.
     *
     * @throws BadInputException with the file and line, if {@code script} has a syntax error
     */
    public static CompiledScript parseScript(Script script, Settings settings) {
        ScriptParser parser = new ScriptParser(script, settings);
        CompiledScript compiledScript =
                new CompiledScript(script, parser.instructions, parser.variableTable, parser.requiredVariables);
        try {
            String text = script.text().replaceAll("\\r\\n?", "\n");
            parser.parseTokens(new SqlLexer(text, script.firstLine(), settings.backslashEscapes()));
            return compiledScript;
        } catch (BadInputException e) {
            throw new BadInputException(compiledScript.formatError(parser.line, e.getMessage()));
        }
    }

    /** Returns {@code sql} with each unquoted identifier replaced by {@code quoter}, except for the names of functions. */
    public static String quoteIdentifiers(String sql, boolean backslashEscapes, UnaryOperator<String> quoter) {
        List<Token> tokens = new SqlLexer(sql, 1, backslashEscapes).readTokens();
        StringBuilder result = new StringBuilder();
        for (int i = 0; i < tokens.size(); i++) {
            boolean isFunctionCall = i + 1 < tokens.size()
                    && tokens.get(i + 1).text().equals("(")
                    && !(i > 1 && tokens.get(i - 2).text().equalsIgnoreCase("into"));
            result.append(
                    tokens.get(i).kind() == TokenKind.WORD && !isFunctionCall
                            ? quoter.apply(tokens.get(i).text())
                            : tokens.get(i).text());
        }
        return result.toString();
    }

    private void parseTokens(SqlLexer lexer) {
        int parenthesisDepth = 0;
        line = lexer.getLine();
        for (Token token = lexer.nextToken(); token != null; line = lexer.getLine(), token = lexer.nextToken()) {
            String text = token.text();
            parenthesisDepth += text.equals("(") ? 1 : text.equals(")") ? -1 : 0;
            if (token.kind() == TokenKind.META) {
                endStatement(false);
                line = token.line();
                parseMetaCommand(text.replace("\\\n", " "));
            } else if (parenthesisDepth <= 0 && (text.equals(";") || text.equals("\\;"))) {
                endStatement(text.length() > 1);
            } else if (token.kind() != TokenKind.SPACE || !statementTokens.isEmpty()) {
                statementTokens.add(token);
            }
        }
        endStatement(false);
        line = Math.max(1, line - 1);
        controlFlow.findOpenBlock().ifPresent(block -> {
            line = block.getKey();
            throw new BadInputException(block.getValue());
        });
        requireSyntax(!inPipeline, "a \\startpipeline has no \\endpipeline");
        requireSyntax(!instructions.isEmpty(), "the script is empty");
    }

    private void endStatement(boolean joinedToNext) {
        while (!statementTokens.isEmpty() && statementTokens.getLast().kind() == TokenKind.SPACE) {
            statementTokens.remove(statementTokens.size() - 1);
        }
        if (statementTokens.isEmpty()) {
            return;
        }
        StatementInfo info = StatementClassifier.classifyStatement(statementTokens);
        SqlTemplate template = new SqlTemplateBuilder(settings, variableTable)
                .buildTemplate(statementTokens, info.kind().allowsParameters());
        template.placeholders().stream()
                .filter(placeholder -> !placeholder.optional())
                .forEach(placeholder -> recordRead(placeholder.name(), placeholder.line()));
        String summary = StringUtils.abbreviate(
                statementTokens.stream()
                        .map(token -> token.kind() == TokenKind.SPACE ? " " : token.text())
                        .collect(joining())
                        .replaceAll("\\s+", " "),
                SUMMARY_LENGTH);
        line = statementTokens.getFirst().line();
        requireSyntax(
                !summary.matches("(?i)set .*\\bautocommit\\s*:?=.*"),
                "a script cannot set autocommit. Use BEGIN and COMMIT");
        requireSyntax(
                !summary.matches("(?i)set (session |local )?datestyle\\b.*\\b(sql|postgres|german)\\b.*"),
                "the JDBC driver needs a DateStyle of ISO. Format dates with to_char");
        instructions.add(new Instruction.Sql(line, summary, template, info, joinedToNext, null));
        statementTokens.clear();
    }

    private void recordRead(String name, int lineNumber) {
        if (!assignedVariables.contains(name) && !predefinedVariables.contains(name) && !hasCaptures) {
            requiredVariables.putIfAbsent(name, lineNumber);
        }
    }

    private void parseMetaCommand(String text) {
        Matcher matcher = META_COMMAND_PATTERN.matcher(text);
        requireSyntax(matcher.matches(), "this is not a command");
        String arguments = matcher.group(2);
        String name = matcher.group(1).toLowerCase(Locale.ROOT);
        switch (name) {
            case "set" -> parseSet(arguments);
            case "sleep" -> parseSleep(arguments);
            case "gset" -> attachCapture(new Instruction.Capture(arguments, Instruction.CaptureMode.SINGLE_ROW));
            case "aset" -> attachCapture(new Instruction.Capture(arguments, Instruction.CaptureMode.LAST_ROW));
            case "lset" -> attachCapture(new Instruction.Capture(arguments, Instruction.CaptureMode.ALL_ROWS));
            case "if", "elif" -> controlFlow.addConditional(name, parseExpression(arguments), line);
            case "else", "endif" -> controlFlow.addConditional(name, null, line);
            case "for" -> parseFor(arguments);
            case "endfor" -> controlFlow.endLoop(line);
            case "startpipeline", "endpipeline" -> {
                requireSyntax(
                        inPipeline != name.startsWith("start"), "\\startpipeline and \\endpipeline must come in pairs");
                inPipeline = !inPipeline;
                instructions.add(new Instruction.Pipeline(line, inPipeline));
            }
            case "syncpipeline" -> {
                requireSyntax(inPipeline, "\\syncpipeline must be between \\startpipeline and \\endpipeline");
                instructions.addAll(
                        List.of(new Instruction.Pipeline(line, false), new Instruction.Pipeline(line, true)));
            }
            case "shell", "setshell" ->
                throw new BadInputException(
                        "\\" + name + " would run a program, which scripts may not. Pass the value with --define");
            default -> throw new BadInputException("there is no command \\" + matcher.group(1));
        }
    }

    private void parseSet(String arguments) {
        String[] nameAndExpression = arguments.split("\\s+", 2);
        requireSyntax(
                nameAndExpression.length == 2 && nameAndExpression[0].matches("[\\p{L}_][\\p{L}\\d_]*"),
                "\\set takes a name and an expression");
        instructions.add(new Instruction.Assign(
                line, variableTable.getOrAssignSlot(nameAndExpression[0]), parseExpression(nameAndExpression[1])));
        assignedVariables.add(nameAndExpression[0]);
    }

    private void parseSleep(String arguments) {
        Matcher matcher = SLEEP_PATTERN.matcher(arguments);
        requireSyntax(matcher.matches(), "\\sleep takes an integer or a variable, and optionally the unit us, ms or s");
        TimeUnit unit = switch (requireNonNullElse(matcher.group(2), "s").toLowerCase(Locale.ROOT)) {
            case "us" -> TimeUnit.MICROSECONDS;
            case "ms" -> TimeUnit.MILLISECONDS;
            default -> TimeUnit.SECONDS;
        };
        instructions.add(new Instruction.Sleep(line, parseExpression(matcher.group(1)), unit.toNanos(1)));
    }

    private void attachCapture(Instruction.Capture capture) {
        int lastIndex = instructions.size() - 1;
        requireSyntax(
                lastIndex >= 0 && instructions.get(lastIndex) instanceof Instruction.Sql,
                "\\gset, \\aset and \\lset must follow a query");
        // Unlike \gset, \aset captures the result of every statement that \; joins.
        for (int index = lastIndex;
                index >= 0
                        && instructions.get(index) instanceof Instruction.Sql sql
                        && (index == lastIndex
                                || (sql.joinedToNext() && capture.mode() == Instruction.CaptureMode.LAST_ROW));
                index--) {
            instructions.set(index, sql.withCapture(capture));
        }
        hasCaptures = true;
    }

    private void parseFor(String arguments) {
        Matcher matcher = FOR_PATTERN.matcher(arguments);
        requireSyntax(matcher.matches(), "\\for takes NAME from FIRST to LAST");
        controlFlow.beginLoop(
                matcher.group(1), parseExpression(matcher.group(2)), parseExpression(matcher.group(3)), line);
        assignedVariables.add(matcher.group(1));
    }

    private Expression parseExpression(String text) {
        Expression expression = ExpressionParser.parseExpression(text, variableTable, settings.generatorFactory());
        variableTable.drainReadNames().forEach(name -> recordRead(name, line));
        return expression;
    }

    private static void requireSyntax(boolean condition, String message) {
        if (!condition) {
            throw new BadInputException(message);
        }
    }
}

package dbloadgen.language;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dbloadgen.model.BadInputException;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Compiles the conditionals and loops of one script to jumps. */
final class ControlFlowBuilder {
    private sealed interface Block {
        int line();
    }

    /** An unclosed {@code \if}, with the indexes of its unpatched jumps: to the next branch, and to its {@code \endif}. */
    private record Conditional(int line, List<Integer> pendingJumps, List<Integer> exitJumps) implements Block {}

    private record Loop(int line, int counterSlot, int testIndex) implements Block {}

    private static final int MAX_ITERATIONS = 1_000_000;

    private final List<Instruction> instructions;
    private final VariableTable variableTable;
    private final Deque<Block> openBlocks = new ArrayDeque<>();

    ControlFlowBuilder(List<Instruction> instructions, VariableTable variableTable) {
        this.instructions = instructions;
        this.variableTable = variableTable;
    }

    /** @param condition null for {@code else} and {@code endif} */
    void addConditional(String keyword, @Nullable Expression condition, int line) {
        if (keyword.equals("if")) {
            openBlocks.push(new Conditional(line, new ArrayList<>(), new ArrayList<>()));
        }
        if (!(openBlocks.peek() instanceof Conditional conditional)) {
            throw new BadInputException("this \\" + keyword + " has no \\if");
        }
        if (keyword.startsWith("el")) {
            if (conditional.pendingJumps().isEmpty()) {
                throw new BadInputException("this \\" + keyword + " comes after \\else");
            }
            conditional.exitJumps().add(emitJump(_ -> false, line));
        }
        patchJumps(conditional.pendingJumps());
        conditional.pendingJumps().clear();
        if (keyword.equals("endif")) {
            openBlocks.pop();
            patchJumps(conditional.exitJumps());
        } else if (condition != null) {
            conditional.pendingJumps().add(emitJump(condition, line));
        }
    }

    /** The bounds are inclusive, and are evaluated once. An assignment to {@code variable} does not affect the loop. */
    void beginLoop(String variable, Expression first, Expression last, int line) {
        // No variable of a script can have a name with a space.
        int counterSlot = variableTable.getOrAssignSlot("counter " + instructions.size());
        int lastSlot = variableTable.getOrAssignSlot("last " + instructions.size());
        instructions.add(new Instruction.Assign(line, counterSlot, context -> evaluateBound(first, context)));
        instructions.add(new Instruction.Assign(line, lastSlot, context -> {
            long bound = evaluateBound(last, context);
            if ((double) bound - getLong(context, counterSlot) >= MAX_ITERATIONS || bound == Long.MAX_VALUE) {
                throw new BadInputException("this \\for has more than " + MAX_ITERATIONS + " iterations");
            }
            return bound;
        }));
        openBlocks.push(new Loop(
                line,
                counterSlot,
                emitJump(context -> getLong(context, counterSlot) <= getLong(context, lastSlot), line)));
        instructions.add(new Instruction.Assign(
                line, variableTable.getOrAssignSlot(variable), context -> context.values()[counterSlot]));
    }

    private static long evaluateBound(Expression bound, EvaluationContext context) {
        return OperandConverter.toLong(requireNonNullElse(bound.evaluate(context), "NULL"));
    }

    private static long getLong(EvaluationContext context, int slot) {
        return (Long) requireNonNull(context.values()[slot]);
    }

    void endLoop(int line) {
        if (!(openBlocks.poll() instanceof Loop loop)) {
            throw new BadInputException("this \\endfor has no \\for");
        }
        instructions.add(
                new Instruction.Assign(line, loop.counterSlot(), context -> getLong(context, loop.counterSlot()) + 1));
        instructions.add(new Instruction.JumpUnless(line, _ -> false, loop.testIndex()));
        patchJumps(List.of(loop.testIndex()));
    }

    /** Returns the line and the error message of the innermost block that has not been closed. */
    Optional<Map.Entry<Integer, String>> findOpenBlock() {
        return Optional.ofNullable(openBlocks.peek())
                .map(block -> Map.entry(
                        block.line(),
                        block instanceof Loop ? "this \\for has no \\endfor" : "this \\if has no \\endif"));
    }

    private int emitJump(Expression condition, int line) {
        instructions.add(new Instruction.JumpUnless(line, condition, -1));
        return instructions.size() - 1;
    }

    /** Sets the target of each jump in {@code jumpIndexes} to the next instruction. */
    private void patchJumps(List<Integer> jumpIndexes) {
        for (int index : jumpIndexes) {
            Instruction.JumpUnless jump = (Instruction.JumpUnless) instructions.get(index);
            instructions.set(index, new Instruction.JumpUnless(jump.line(), jump.condition(), instructions.size()));
        }
    }
}

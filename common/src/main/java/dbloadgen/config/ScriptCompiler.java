package dbloadgen.config;

import dbloadgen.initializer.GenerateFunction;
import dbloadgen.language.CompiledScript;
import dbloadgen.language.FormulaExpander;
import dbloadgen.language.ScriptParser;
import dbloadgen.model.Script;
import dbloadgen.model.Seed;

/** Compiles a workload's scripts. */
public final class ScriptCompiler {
    private ScriptCompiler() {}

    public static CompiledScript compileScript(Script script, Seed seed, boolean backslashEscapes) {
        return ScriptParser.parseScript(
                script,
                new ScriptParser.Settings(
                        backslashEscapes,
                        text -> GenerateFunction.compileCall(
                                FormulaExpander.expandFormulas(text, script.variables()), seed.referenceDate())));
    }
}

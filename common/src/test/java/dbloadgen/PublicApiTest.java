package dbloadgen;

import static com.tngtech.archunit.core.domain.JavaModifier.PUBLIC;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.sun.source.tree.ClassTree;
import com.sun.source.tree.MethodTree;
import com.sun.source.tree.ModifiersTree;
import com.sun.source.tree.Tree;
import com.sun.source.util.JavacTask;
import com.sun.source.util.TreePathScanner;
import com.sun.source.util.Trees;
import com.tngtech.archunit.core.domain.JavaClass;
import com.tngtech.archunit.core.domain.JavaClasses;
import com.tngtech.archunit.core.importer.ClassFileImporter;
import com.tngtech.archunit.core.importer.ImportOption;
import dbloadgen.database.Database;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;
import javax.lang.model.element.Modifier;
import javax.tools.JavaCompiler;
import javax.tools.StandardJavaFileManager;
import javax.tools.ToolProvider;
import org.junit.jupiter.api.Test;

/** Defines the library's public API. Any other public class is public only for the other packages and front ends. */
class PublicApiTest {
    private static final JavaClasses LIBRARY = new ClassFileImporter()
            .withImportOption(new ImportOption.DoNotIncludeTests())
            .importPackages("dbloadgen");

    /** Top-level classes with their nested ones, as regular expressions without the root package. */
    private static final List<String> CALLER_API = List.of(
            "DbLoadgen",
            "command.(\\w*Command|CommandSpec|CommandCatalog|CommandContext|CommandFailedException|ProgressListener)",
            "config.(Option|OptionGroup|\\w*Options|WorkloadEntry)",
            "report.(Result|CommandOutput|CheckResult|RecordedSettings|WorkloadPreview)",
            "metrics.(RunStats|IntervalStats|LatencyStats|LagStats|RateStats|ChangeCounts|Outage|LostCommits|ScriptStats)",
            "verify.(VerifyResult|RowDifference)",
            "audit.AuditResult",
            "experiment.(SweepResult|RateSearchResult|ScriptTimings|AlertRules|ShellCommands)",
            "importer.ImportRequest",
            "database.ServerInfo",
            "model.(BadInputException|WorkFailedException|Seed|ChangeMix|ConnectionSettings|RoundSettings)");

    private static final List<String> SPI = List.of(
            "database.(Database|ReadOnlyDialect|Failure|DdlDialect|CdcRequirements|CatalogQueries|ServerAccess|TableChecksums|JdbcValueMapping|SqlQuoting)",
            "initializer.(Initializer|InitializerCall|ValueGenerator)",
            "model.RandomStream");

    private static boolean isListed(JavaClass type, List<String> patterns) {
        return patterns.stream().anyMatch(pattern -> type.getName().matches("dbloadgen\\." + pattern + "(\\$\\w+)*"));
    }

    private static Stream<JavaClass> listPublicClasses() {
        return LIBRARY.stream().filter(type -> type.getModifiers().contains(PUBLIC));
    }

    @Test
    void matchesAClassWithEachPattern() {
        assertThat(Stream.concat(CALLER_API.stream(), SPI.stream()))
                .allMatch(pattern -> listPublicClasses().anyMatch(type -> isListed(type, List.of(pattern))));
    }

    /** A caller can read every result, and create every command, without naming an internal class. */
    @Test
    void returnsOnlyApiTypes() {
        Stream<String> leaks = listPublicClasses()
                .filter(type -> isListed(type, CALLER_API))
                .flatMap(type -> type.getMethods().stream())
                .filter(method -> method.getModifiers().contains(PUBLIC))
                .flatMap(method -> method.getReturnType().getAllInvolvedRawTypes().stream()
                        .filter(type -> type.getPackageName().startsWith("dbloadgen") && !isListed(type, CALLER_API))
                        .map(type -> method.getFullName() + " returns " + type.getName()));
        assertThat(leaks).isEmpty();
    }

    @Test
    void makesAnInternalClassPublicOnlyForAnotherPackage() {
        List<String> usedOnlyByFrontEnds = List.of(
                "ServerFrontEnd",
                "command.CommandLineFormatter",
                "report.(CsvReport|HtmlReport|MetricsEndpoint|PrometheusCollector|json.LiveJson)");
        assertThat(listPublicClasses()
                        .filter(type -> type.isTopLevelClass()
                                && !isListed(type, CALLER_API)
                                && !isListed(type, SPI)
                                && !isListed(type, usedOnlyByFrontEnds)
                                && !type.isAssignableTo(Database.class)
                                && !type.getPackageName().equals("dbloadgen.audit.stream"))
                        .filter(type -> LIBRARY.stream()
                                .filter(member ->
                                        member.equals(type) || member.getName().startsWith(type.getName() + "$"))
                                .flatMap(member -> member.getDirectDependenciesToSelf().stream())
                                .allMatch(dependency -> dependency
                                        .getOriginClass()
                                        .getPackageName()
                                        .equals(type.getPackageName())))
                        .map(JavaClass::getName))
                .isEmpty();
    }

    @Test
    void documentsEachTypeAndMethod() throws IOException {
        List<Path> files = listPublicClasses()
                .filter(type -> type.isTopLevelClass() && (isListed(type, CALLER_API) || isListed(type, SPI)))
                .map(type -> Path.of("src/main/java", type.getName().replace('.', '/') + ".java"))
                .toList();
        JavaCompiler compiler = ToolProvider.getSystemJavaCompiler();
        try (StandardJavaFileManager fileManager = compiler.getStandardFileManager(null, null, UTF_8)) {
            JavacTask task = (JavacTask) compiler.getTask(
                    null, fileManager, null, null, null, fileManager.getJavaFileObjectsFromPaths(files));
            UndocumentedFinder finder = new UndocumentedFinder(Trees.instance(task));
            task.parse().forEach(unit -> finder.scan(unit, ""));
            assertThat(finder.undocumentedNames).isEmpty();
        }
    }

    /** Collects the public and protected types and methods that have no Javadoc, except overrides and constructors. */
    private static final class UndocumentedFinder extends TreePathScanner<Void, String> {
        private final List<String> undocumentedNames = new ArrayList<>();
        private final Trees trees;

        UndocumentedFinder(Trees trees) {
            this.trees = trees;
        }

        @Override
        public Void visitClass(ClassTree type, String outerName) {
            return checkDeclaration(type.getModifiers(), type.getSimpleName().toString())
                    ? super.visitClass(type, type.getSimpleName().toString())
                    : null;
        }

        @Override
        public Void visitMethod(MethodTree method, String typeName) {
            if (method.getReturnType() != null
                    && !method.getModifiers().getAnnotations().toString().contains("@Override")) {
                checkDeclaration(method.getModifiers(), typeName + "." + method.getName());
            }
            return null;
        }

        private boolean checkDeclaration(ModifiersTree modifiers, String name) {
            Set<Modifier> flags = modifiers.getFlags();
            boolean isVisible = flags.contains(Modifier.PUBLIC)
                    || flags.contains(Modifier.PROTECTED)
                    || (getCurrentPath().getParentPath().getLeaf().getKind() == Tree.Kind.INTERFACE
                            && !flags.contains(Modifier.PRIVATE));
            if (isVisible && trees.getDocComment(getCurrentPath()) == null) {
                undocumentedNames.add(name);
            }
            return isVisible;
        }
    }
}

package dbloadgen.importer;

import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;

/** The names of the objects that an import omitted or altered, grouped by kind. */
final class ImportWarnings {
    private final Map<String, Set<String>> namesByKind = new TreeMap<>();

    void addWarning(String kind, String name) {
        namesByKind.computeIfAbsent(kind, _ -> new TreeSet<>()).add(name);
    }

    void addWarning(String kind, ImportedTable table, String memberName) {
        addWarning(kind, table.name + "." + memberName);
    }

    void removeWarning(String kind, ImportedTable table, String memberName) {
        namesByKind.computeIfPresent(
                kind, (_, names) -> names.remove(table.name + "." + memberName) && names.isEmpty() ? null : names);
    }

    Map<String, List<String>> toMap() {
        Map<String, List<String>> warnings = new LinkedHashMap<>();
        namesByKind.forEach((kind, names) -> warnings.put(kind, List.copyOf(names)));
        return warnings;
    }
}

package dbloadgen.model;

import java.util.List;

/** A secondary index. */
public record Index(String name, List<Column> columns) {
    public Index {
        columns = List.copyOf(columns);
    }
}

package dbloadgen.config;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dbloadgen.DbLoadgen;
import dbloadgen.model.BadInputException;
import dbloadgen.model.ColumnType;
import dbloadgen.model.GenericType;
import dbloadgen.testing.TestServer;
import dbloadgen.testing.WorkloadFixture;
import java.math.BigDecimal;
import java.nio.charset.Charset;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.SQLException;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.LongRange;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.MethodSource;

class CsvDataFileTest {
    private static final String TABLE_YAML = """
            columns:
              - {name: id, type: int, identity: true}
              - {name: full_name, type: varchar(30)}
              - {name: price, type: "decimal(8,3)"}
              - {name: sold, type: timestamp}
              - {name: parent, type: int}
            keyColumns: id
            foreignKeys: [{columns: parent, references: t}]
            dataFile: rows.csv
            """;
    private static final List<List<String>> EXPECTED_ROWS = List.of(
            Arrays.asList("1", "Zoë \"Z\", jr", "1234.500", "2024-02-01 13:05:00", "3"),
            Arrays.asList("2", null, null, "2024-12-31 00:00:00", null),
            Arrays.asList("3", "NULL", "-0.250", null, "1"));

    @TempDir
    Path directory;

    private WorkloadFixture createFixture(TestServer server, String csv, Charset charset) throws Exception {
        WorkloadFixture fixture = new WorkloadFixture(server)
                .defineTable(directory, "", TABLE_YAML)
                .setOption("preloadBatchSize", 1);
        Files.writeString(directory.resolve("w/rows.csv"), csv, charset);
        return fixture;
    }

    static Stream<String> listCsvVariants() {
        return Stream.of(
                "id,full_name,price,sold,parent\n1,\"Zoë \"\"Z\"\", jr\",1234.5,2024-02-01 13:05:00,3\n2,,,2024-12-31,\n3,\"NULL\",-0.25,,1",
                "\ufeffSales 2024;;;;\r\n;;;;\r\nParent;ID;Full Name;Price;Sold;\r\n3;1;\"Zoë \"\"Z\"\", jr\";1.234,5;01.02.2024 13:05;\r\n;;;;\r\n;2;;;31.12.2024;\r\n1;3;\"NULL\";-0,25;;\r\n",
                "id\tFULLNAME\tprice\tsold\tparent\tremark\n1\tZoë \"Z\", jr\t1,234.50\t2/1/2024 1:05 PM\t3\tx\n2\t\\N\t\\N\t12/31/2024\t\\N\t\n3\t\"NULL\"\t-2.5E-1\tNULL\t1\t\n",
                "sep=|\nid|full_name|price|sold|parent\r1|Zoë \"Z\", jr|1 234.5|01/02/2024 13:05|3\r2|NULL|NULL|31/12/2024|NULL\r3|\"NULL\"|-.25||1",
                "full_name,price,sold,parent\n\"Zoë \"\"Z\"\", jr\",1234.5,\"Feb 1, 2024, 1:05 pm\",3\n,,31-DEC-2024,\n\"NULL\",-0.25,,1\n\n");
    }

    @ParameterizedTest
    @MethodSource("listCsvVariants")
    void loadsSameRowsFromEachCsvVariant(String csv) throws Exception {
        for (Charset charset : List.of(UTF_8, StandardCharsets.UTF_16)) {
            try (WorkloadFixture fixture =
                    createFixture(TestServer.H2, charset == UTF_8 ? csv : csv.replace("\ufeff", ""), charset)) {
                fixture.runCommand(DbLoadgen::reset);
                assertThat(fixture.readRows(
                                fixture.loadWorkload().getTableDefinitions().getFirst()))
                        .isEqualTo(EXPECTED_ROWS);
            }
        }
    }

    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            quoteCharacter = '`',
            value = {
                "`id,full_name,price\n1,\"two\nlines\",1\n2,b,cheap` | rows.csv:4: column 3, \"price\", is NUMERIC(8,3), but \"cheap\" is not a number",
                "`id,sold\n1,01/02/2024\n2,03/04/2024` | rows.csv:2: column 2, \"sold\", has \"01/02/2024\", which may be 2024-01-02 00:00:00 or 2024-02-01",
                "`id,sold\n1,13/02/2024\n2,02/13/2024` | rows.csv:3: column 2",
                "`id;price\n1;1,234` | decimalMark",
                "`id,parent\n1,2.500` | 2.500 has more than 0 decimal places",
                "`id,price\n1,1.2345\n2,1.234` | 1.2345 has more than 3 decimal places",
                "`id;parent\n1;2.500` | decimalMark",
                "`id,sold\n1,2024-01-01 13:05 AM` | is not of the form",
                "`id,price\n1,2\n1,3` | rows.csv:3: this row repeats the key",
                "`id,price\n1,2\nTotal,2` | rows.csv:3: this last row looks like a spreadsheet's total",
                "`id,price\n1,2\nnone,2` | rows.csv:3: column 1, \"id\"",
                "`id,price\n1,2,3` | rows.csv:2: this row has 3 value(s)",
                "`id,full_name\n1,\"open\n2,b` | rows.csv:2: this cannot be read as CSV",
                "`id,prise\n1,2` | Did you mean \"price\"?",
                "`1,2\n3,4` | rows.csv:1: there is no header"
            })
    void rejectsInvalidCellBeforeCreatingTable(String csv, String expectedMessage) throws Exception {
        try (WorkloadFixture fixture = createFixture(TestServer.H2, csv, UTF_8)) {
            assertThatThrownBy(() -> fixture.runCommand(DbLoadgen::reset))
                    .isInstanceOf(BadInputException.class)
                    .hasMessageContaining(expectedMessage);
            assertThatThrownBy(() -> fixture.countRows("t")).isInstanceOf(SQLException.class);
        }
    }

    @Test
    void generatesChildRowsForDataFileParents() throws Exception {
        try (WorkloadFixture fixture = new WorkloadFixture(TestServer.POSTGRES)
                .defineTables(
                        directory,
                        "- {name: child, fanOut: 2}\n- {name: t}",
                        Map.of(
                                "t",
                                TABLE_YAML,
                                "child",
                                "columns: [{name: t, type: int, nullable: false}]\nforeignKeys: [{columns: t, references: t}]"))) {
            Files.writeString(directory.resolve("w/rows.csv"), "id,parent\n70,\n50,70");
            fixture.runCommand(DbLoadgen::reset);
            assertThat(fixture.queryColumn("SELECT t FROM {child} ORDER BY id_"))
                    .containsExactly("70", "70", "50", "50");
        }
    }

    @Property(tries = 200, seed = "1")
    void parsesLocaleFormattedNumbers(
            @ForAll @LongRange(min = -99_999_999_999L, max = 99_999_999_999L) long unscaledValue) {
        BigDecimal number = BigDecimal.valueOf(unscaledValue, 2);
        ColumnType type = new ColumnType(GenericType.NUMERIC, 12, 2);
        assertThat(ValueNotation.AMERICAN.parseValue(String.format(Locale.US, "%,.2f", number), type))
                .isEqualTo(number);
        assertThat(ValueNotation.EUROPEAN.parseValue(String.format(Locale.GERMANY, "%,.2f", number), type))
                .isEqualTo(number);
        assertThat(ValueNotation.EUROPEAN.parseValue(String.format(Locale.FRANCE, "%,.2f", number), type))
                .isEqualTo(number);
    }

    /** The file has several blocks, whose columns are validated in parallel. */
    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
        40001,x,1    | 40002,1,y | rows.csv:40002: column 2
        40001,1,y    | 40002,x,1 | rows.csv:40002: column 3
        7,1,1        | 40002,x,1 | rows.csv:40002: this row repeats the key
        40001,x,y    | 40002     | rows.csv:40002: column 2
        40001        | 40002,x,1 | rows.csv:40002: this row has 1 value(s)
        """)
    void reportsFirstErrorOfLargeFile(String firstBadRow, String secondBadRow, String expectedMessage)
            throws Exception {
        String csv = IntStream.rangeClosed(1, 80_000)
                .mapToObj(id -> id == 40_001 ? firstBadRow : id == 40_002 ? secondBadRow : id + ",12345.678,1")
                .collect(joining("\n", "id,price,parent\n", "\n"));
        try (WorkloadFixture fixture = createFixture(TestServer.H2, csv, UTF_8)) {
            assertThatThrownBy(() -> fixture.runCommand(DbLoadgen::reset)).hasMessageContaining(expectedMessage);
        }
    }

    @Test
    void namesANulCharacterOnPostgresBeforeCreatingTheTable() throws Exception {
        try (WorkloadFixture fixture = new WorkloadFixture(TestServer.POSTGRES)
                .defineTable(
                        directory,
                        "preload: data",
                        "columns: [{name: n, type: INT4}, {name: v, type: VARCHAR(9)}]\ndataFile: t.csv")) {
            Files.writeString(directory.resolve("w/t.csv"), "n,v\n\u22125,a\n2,b\0c\n");
            assertThatThrownBy(() -> fixture.runCommand(DbLoadgen::reset))
                    .isInstanceOf(BadInputException.class)
                    .hasMessageContainingAll("t.csv:3: column 2", "NUL character");
        }
    }
}

package dbloadgen.command;

import dbloadgen.command.CommandSpec.Category;
import dbloadgen.command.CommandSpec.RestAccess;
import dbloadgen.database.Database;
import dbloadgen.database.ReadOnlyDialect;
import dbloadgen.database.ReadSession;
import dbloadgen.database.ReadSessionFactory;
import dbloadgen.database.ServerInfo;
import dbloadgen.model.ConnectionSettings;
import dbloadgen.model.WorkFailedException;
import dbloadgen.report.CommandOutput;
import dbloadgen.report.TextTable;
import java.sql.SQLException;
import java.util.List;
import java.util.Objects;
import java.util.stream.Collectors;

/** Connects to the source, and returns the server's version and its settings for change data capture. */
public record TestConnectionCommand() implements Command<TestConnectionCommand.Output> {

    public static final CommandSpec<TestConnectionCommand> SPEC = new CommandSpec<>(
            "test-connection",
            Category.CONFIGURATION,
            "connect, and show the server's version and its settings for change data capture",
            CommandSpec.listConnectionGroups(),
            List.of("--connection-name h2file", "--url jdbc:postgresql://localhost/test --user test"),
            RestAccess.DENIED,
            _ -> new TestConnectionCommand());

    @Override
    public CommandSpec<TestConnectionCommand> getSpec() {
        return SPEC;
    }

    @Override
    public TestConnectionCommand.Output execute(CommandContext context) {
        ConnectionSettings settings = context.loadSourceSettings();
        ReadOnlyDialect dialect = DialectRegistry.findReadableDialect(settings);
        if (dialect instanceof Database) {
            return new Output(context.withSourceSession(ServerInfo::queryServer));
        }
        ReadSessionFactory sessionFactory = ReadSessionFactory.createForSource(dialect, settings);
        try (ReadSession session = sessionFactory.openSession()) {
            return new Output(new ServerInfo(session.getProductName(), List.of(), List.of()));
        } catch (SQLException e) {
            throw new WorkFailedException(sessionFactory.explainError(e));
        }
    }

    /**
     * The output of the command.
     *
     * @param server the server's product, version and settings
     */
    public record Output(ServerInfo server) implements CommandOutput {
        @Override
        public String toText() {
            TextTable table = new TextTable(List.of("For change capture", "Value", ""));
            server.cdcSettings()
                    .forEach(setting -> table.addRow(List.of(
                            setting.name(),
                            Objects.requireNonNullElse(setting.value(), "(cannot be read)"),
                            setting.meetsRequirement() ? "ok" : "needs " + setting.expectedDescription())));
            return "Connected to " + server.productName() + ".\n"
                    + (server.cdcSettings().isEmpty() ? "" : "\n" + table)
                    + server.cdcLimits().stream()
                            .map(limit -> "\n" + limit + "\n")
                            .collect(Collectors.joining());
        }
    }
}

package dbloadgen.config;

import static dbloadgen.config.Option.createValued;

import dbloadgen.config.Option.Kind;
import java.net.URL;

/** The options that select the configuration files and the source connection. Each constant's description documents it. */
public final class ConnectionOptions {
    public static final Option PROPERTIES_FILE = createValued(
            "--properties-file", Kind.INPUT_FILE, "FILE", "a properties file with default values for any option");
    public static final Option DATASET_DIR = createValued(
                    "--dataset-dir",
                    Kind.DIRECTORY,
                    "DIR",
                    "the directory of workloads and connections (default: ./datasets)")
            .withPropertyKey("dbloadgen.directory");
    public static final Option WORKLOAD_CONFIG = createValued(
                    "--workload-config", Kind.WORKLOAD, "NAME", "the workload, by name or path (default: test)")
            .withPropertyKey("dbloadgen.workload.config-file")
            .withRestField("workload");
    public static final Option CONNECTION_LIST = createValued(
                    "--connection-list", Kind.INPUT_FILE, "NAME", "the connection file (default: connections.yml)")
            .withPropertyKey("dbloadgen.connectionList");
    public static final Option CONNECTION_NAME = createValued(
                    "--connection-name", Kind.CONNECTION, "NAME", "the connection to use (default: h2mem)")
            .withPropertyKey("dbloadgen.workload.connection-name")
            .withRestField("connection");
    public static final Option URL = createValued(
                    "--url",
                    Kind.URL,
                    "URL",
                    "a JDBC, postgresql:// or mysql:// URL, which implies the database type and driver")
            .withPropertyKey("dbloadgen.connection.url");
    public static final Option USER = createValued("--user", Kind.TEXT, "USER", "the database user")
            .withPropertyKey("dbloadgen.connection.userName");
    public static final Option PASSWORD = createValued(
                    "--password", Kind.PASSWORD, "PASSWORD", "the user's password (default: $DBLOADGEN_PASSWORD)")
            .withPropertyKey("dbloadgen.connection.password");
    public static final Option JDBC_DRIVER = createValued(
                    "--jdbc-driver", Kind.CLASS_NAME, "CLASS", "the class of the JDBC driver")
            .withPropertyKey("dbloadgen.connection.jdbcDriver");
    public static final Option DATABASE_TYPE = createValued(
                    "--database-type", Kind.TEXT, "TYPE", "h2, mysql, postgres, oracle, sqlserver or monetdb")
            .withPropertyKey("dbloadgen.connection.databaseType");

    public static final OptionGroup GROUP = new OptionGroup(
            "Connection and configuration options",
            PROPERTIES_FILE,
            DATASET_DIR,
            WORKLOAD_CONFIG,
            CONNECTION_LIST,
            CONNECTION_NAME,
            URL,
            USER,
            PASSWORD,
            JDBC_DRIVER,
            DATABASE_TYPE);

    private ConnectionOptions() {}
}

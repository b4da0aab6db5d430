package dbloadgen.config;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNullElse;

import dbloadgen.model.BadInputException;
import dbloadgen.model.ConnectionSettings;
import dbloadgen.model.ValueText;
import java.net.URLDecoder;
import java.net.URLEncoder;
import java.util.Locale;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.BiConsumer;
import java.util.function.UnaryOperator;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.apache.commons.lang3.StringUtils;
import org.jspecify.annotations.Nullable;

/** Applies what the databases' own clients accept to a connection: their URLs, and PostgreSQL's environment variables. */
final class ClientConventions {
    static final String POSTGRES_URL = "postgresql://";

    private static final Pattern URL_PATTERN = Pattern.compile(
            "(?is)(postgres(?:ql)?|mysql|mariadb)://(?:([^:/?@]*)(?::([^/?]*))?@)?([^/?]*)(?:/([^?]*))?(?:\\?(.*))?");

    /** By the name of a libpq parameter, its environment variable. */
    private static final Map<String, String> ADDRESS_VARIABLES =
            Map.of("host", "PGHOST", "port", "PGPORT", "dbname", "PGDATABASE", "service", "PGSERVICE");

    private static final Map<String, String> SETTING_VARIABLES = Map.of(
            "user",
            "PGUSER",
            "password",
            "PGPASSWORD",
            "sslmode",
            "PGSSLMODE",
            "sslrootcert",
            "PGSSLROOTCERT",
            "sslcert",
            "PGSSLCERT",
            "sslkey",
            "PGSSLKEY",
            "options",
            "PGOPTIONS",
            "application_name",
            "PGAPPNAME",
            "connect_timeout",
            "PGCONNECT_TIMEOUT",
            "target_session_attrs",
            "PGTARGETSESSIONATTRS");

    private static final Map<String, String> DRIVER_NAMES = Map.of(
            "application_name",
            "ApplicationName",
            "connect_timeout",
            "connectTimeout",
            "target_session_attrs",
            "targetServerType",
            "channel_binding",
            "channelBinding",
            "gssencmode",
            "gssEncMode",
            "ssl-mode",
            "sslMode");
    private static final Map<String, String> SERVER_TYPES = Map.of(
            "read-write",
            "primary",
            "read-only",
            "secondary",
            "standby",
            "secondary",
            "prefer-standby",
            "preferSecondary");

    private ClientConventions() {}

    static boolean isUrl(String text) {
        return text.startsWith("jdbc:") || URL_PATTERN.matcher(text).matches();
    }

    /**
     * Returns {@code settings} with a JDBC URL. The driver itself reads {@code .pgpass}.
     *
     * @param defaultPassword DbLoadgen's own variable, which has precedence over {@code PGPASSWORD}
     */
    static ConnectionSettings resolveSettings(
            ConnectionSettings settings,
            @Nullable String defaultPassword,
            UnaryOperator<@Nullable String> environment) {
        Matcher url = URL_PATTERN.matcher(settings.url());
        if (url.matches()) {
            return convertUrl(settings, url, defaultPassword, environment);
        }
        ConnectionSettings result = settings.withDefaultPassword(defaultPassword);
        if (!settings.url().startsWith("jdbc:postgresql:")) {
            return result;
        }
        // A JDBC URL has its own defaults for the address.
        Map<String, String> parameters = new TreeMap<>();
        addVariables(SETTING_VARIABLES, environment, parameters);
        parameters
                .keySet()
                .removeIf(name -> settings.url().matches("(?s).*[?&]" + DRIVER_NAMES.getOrDefault(name, name) + "=.*"));
        return withParameters(result, settings.url(), parameters);
    }

    private static ConnectionSettings convertUrl(
            ConnectionSettings settings,
            Matcher url,
            @Nullable String defaultPassword,
            UnaryOperator<@Nullable String> environment) {
        Map<String, String> parameters = new TreeMap<>();
        BiConsumer<String, @Nullable String> addParameter = (name, value) ->
                parameters.computeIfAbsent(name, _ -> value == null || value.isEmpty() ? null : decodeText(value));
        for (String pair : requireNonNullElse(url.group(6), "").split("&", -1)) {
            addParameter.accept(StringUtils.substringBefore(pair, '='), StringUtils.substringAfter(pair, '='));
        }
        addParameter.accept("user", url.group(2));
        addParameter.accept("password", url.group(3));
        addParameter.accept("host", url.group(4));
        addParameter.accept("dbname", url.group(5));
        parameters.computeIfAbsent("password", _ -> StringUtils.defaultIfEmpty(defaultPassword, null));
        boolean isPostgres = url.group(1).toLowerCase(Locale.ROOT).startsWith("postgres");
        if (isPostgres) {
            addVariables(ADDRESS_VARIABLES, environment, parameters);
            addVariables(SETTING_VARIABLES, environment, parameters);
        }
        String hosts =
                requireNonNullElse(parameters.remove("host"), parameters.containsKey("service") ? "" : "localhost");
        if (hosts.startsWith("/")) {
            throw new BadInputException(
                    "The host " + ValueText.quoteForMessage(hosts)
                            + " is a socket directory, which the JDBC driver cannot use. Set the host or PGHOST to a name such as localhost.");
        }
        String address = hosts.isEmpty()
                ? ""
                : addPorts(hosts, requireNonNullElse(parameters.remove("port"), "")) + "/"
                        + encodeText(requireNonNullElse(parameters.remove("dbname"), ""));
        return withParameters(settings, (isPostgres ? "jdbc:postgresql://" : "jdbc:mysql://") + address, parameters);
    }

    /** @param ports one for all hosts, or one for each */
    private static String addPorts(String hosts, String ports) {
        String[] hostList = hosts.split(",", -1);
        String[] portList = ports.split(",", -1);
        return IntStream.range(0, hostList.length)
                .mapToObj(i -> {
                    String host = hostList[i].matches("[\\p{XDigit}:]*::[\\p{XDigit}:]*")
                            ? "[" + hostList[i] + "]"
                            : hostList[i].replaceFirst("^:", "localhost:");
                    String port = portList[Math.min(i, portList.length - 1)];
                    return port.isEmpty() || host.matches(".*:\\d+") ? host : host + ":" + port;
                })
                .collect(Collectors.joining(","));
    }

    private static void addVariables(
            Map<String, String> variables,
            UnaryOperator<@Nullable String> environment,
            Map<String, String> parameters) {
        variables.forEach((name, variable) ->
                parameters.computeIfAbsent(name, _ -> StringUtils.defaultIfEmpty(environment.apply(variable), null)));
    }

    /** The user and the password of {@code settings} have precedence over those in {@code parameters}. */
    private static ConnectionSettings withParameters(
            ConnectionSettings settings, String url, Map<String, String> parameters) {
        String user = parameters.remove("user");
        String password = parameters.remove("password");
        parameters.computeIfPresent("target_session_attrs", (_, value) -> SERVER_TYPES.getOrDefault(value, value));
        String query = parameters.entrySet().stream()
                .map(entry ->
                        DRIVER_NAMES.getOrDefault(entry.getKey(), entry.getKey()) + "=" + encodeText(entry.getValue()))
                .collect(Collectors.joining("&"));
        return new ConnectionSettings(
                settings.name(),
                settings.databaseType(),
                settings.driver(),
                query.isEmpty() ? url : url + (url.contains("?") ? "&" : "?") + query,
                settings.user() == null ? user : settings.user(),
                settings.password() == null ? password : settings.password());
    }

    private static String decodeText(String text) {
        try {
            return URLDecoder.decode(text.replace("+", "%2B"), UTF_8);
        } catch (IllegalArgumentException _) {
            throw new BadInputException(
                    "The connection's URL has a % that two hexadecimal digits do not follow. Write it as %25.");
        }
    }

    private static String encodeText(String text) {
        return URLEncoder.encode(text, UTF_8);
    }
}

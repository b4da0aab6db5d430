package dbloadgen.config;

import static org.assertj.core.api.Assertions.assertThat;

import dbloadgen.model.ConnectionSettings;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ClientConventionsTest {
    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            postgresql://me:p%40ss+@db:5433/app?sslmode=require | PGUSER=other PGHOST=other | jdbc:postgresql://db:5433/app?sslmode=require | me | p@ss+
            postgres://a,b:2/app?target_session_attrs=read-write | PGPORT=1 | jdbc:postgresql://a:1,b:2/app?targetServerType=primary | |
            postgresql:// | PGHOST=::1 PGPORT=7 PGDATABASE=app PGUSER=me PGPASSWORD=x PGAPPNAME=n | jdbc:postgresql://[::1]:7/app?ApplicationName=n | me | x
            postgresql:///app?host=db&user=me | | jdbc:postgresql://db/app | me |
            jdbc:postgresql://db/app?user=me | PGHOST=other PGPORT=7 PGUSER=other PGPASSWORD=x | jdbc:postgresql://db/app?user=me | | x
            mysql://me:x@db:3307/app?ssl-mode=REQUIRED | PGPASSWORD=other | jdbc:mysql://db:3307/app?sslMode=REQUIRED | me | x
            jdbc:mysql://db/app | PGUSER=other PGPASSWORD=other | jdbc:mysql://db/app | |
            """)
    void resolvesUrlAndEnvironment(
            String url, String variables, String expectedUrl, String expectedUser, String expectedPassword) {
        Map<String, String> environment = Stream.ofNullable(variables)
                .flatMap(text -> Stream.of(text.split(" ")))
                .collect(Collectors.toMap(pair -> pair.split("=")[0], pair -> pair.split("=")[1]));

        assertThat(ClientConventions.resolveSettings(ConnectionSettings.fromUrl(url), null, environment::get))
                .isEqualTo(new ConnectionSettings("url", null, null, expectedUrl, expectedUser, expectedPassword));
    }
}

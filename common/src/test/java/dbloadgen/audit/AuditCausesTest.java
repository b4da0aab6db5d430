package dbloadgen.audit;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dbloadgen.config.Options;
import dbloadgen.config.StreamOptions;
import dbloadgen.report.Result;
import dbloadgen.testing.Commands;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Each example is a journal and a stream, with single quotes for double ones and a tilde between lines. */
class AuditCausesTest {
    private static final String HEADER = """
            {'journalVersion':1,'workload':'w','database':'mysql','seed':1,'referenceDate':'2026-01-01',\
            'startedAt':'2026-01-01T00:00:00Z','source':{'millis':1000,'offset':0},'tables':{'t':{'schema':'s',\
            'keyless':false,'sharedKeys':false,'key':['k'],'columns':{'k':'INT4','u':'UINT8','v':'INT4'}}}}~""";
    private static final String INSERT =
            "{'tx':1,'table':'t','kind':'insert','key':{'k':1},'set':{'u':'18446744073709551615','v':null}}~";

    @TempDir
    Path directory;

    private Path writeFile(String name, String text) throws IOException {
        return Files.writeString(
                directory.resolve(name),
                text.replace('\'', '"')
                        .replace('~', '\n')
                        .replace("<tab>", "\t")
                        .replace("$t", "\"source\":{\"db\":\"s\",\"table\":\"t\",\"ts_ms\":5001}")
                        .replace("$u", "\"u\":\"AP//////////\""));
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            | {'op':'c',$t,'after':{'k':1,$u,'v':null}} | |
            {'tx':2,'table':'t','kind':'update','key':{'k':1},'set':{'v':1234}} | {'op':'c',$t,'after':{'k':'1',$u,'v':null}}~{'op':'u',$t,'after':{'k':'1',$u,'v':'1234'}} | |
            | {'op':'c',$t,'after':{'k':1,'u':-1,'v':null}} | | altered u bigint.unsigned.handling.mode
            | {'op':'c',$t,'after':{'k':1,$u,'v':7}} | | altered v replace.null.with.default
            | {'op':'c',$t,'after':{'k':1,$u}} | | altered v --ignore-columns
            | {'op':'c',$t,'after':{'k':1,$u}} | column.exclude.list=s.t.v |
            | {'k':2}<tab>{'op':'c',$t,'after':{'k':1,$u,'v':null}} | | altered  key is not the row's
            {'tx':2,'table':'t','kind':'truncate'} | {'op':'c',$t,'after':{'k':1,$u,'v':null}} | | lost  skipped.operations
            {'tx':2,'table':'t','kind':'truncate'} | {'op':'c',$t,'after':{'k':1,$u,'v':null}} | skipped.operations=t |
            {'tx':2,'table':'t','kind':'truncate'} | {'op':'c',$t,'after':{'k':1,$u,'v':null}}~{'op':'t',$t} | |
            {'tx':2,'table':'t','kind':'truncate'} | {'op':'r',$t,'after':{'k':1,$u,'v':null}} | | lost  skipped.operations
            {'tx':2,'table':'t','kind':'truncate'} | {'op':'t',$t}~{'op':'c',$t,'after':{'k':1,$u,'v':null}} | | reordered  wrong side
            {'tx':2,'table':'t','kind':'update','key':{'k':1},'set':{'v':2}} | {'op':'c',$t,'after':{'k':1,$u,'v':null}}~{'op':'u',$t,'before':{'k':1,$u,'v':9},'after':{'k':1,$u,'v':2}} | | altered v before image
            {'tx':2,'table':'t','kind':'delete','key':{'k':1}} | {'k':1}<tab>{'op':'c',$t,'after':{'k':1,$u,'v':null}}~{'k':1}<tab>{'op':'d',$t,'before':{'k':1}} | topic.prefix=p | altered  tombstone
            {'tx':2,'table':'t','kind':'delete','key':{'k':1}} | {'k':1}<tab>{'op':'c',$t,'after':{'k':1,$u,'v':null}}~{'k':1}<tab>{'op':'d',$t,'before':{'k':1}}~{'k':1}<tab>null | topic.prefix=p |
            """)
    void namesCauseOfEachFinding(String secondEntry, String events, String connectorSetting, String expectedCause)
            throws IOException {
        Path journal = writeFile(
                "j",
                HEADER + INSERT + (secondEntry == null ? "" : secondEntry + "~")
                        + "{'end':true,'source':{'millis':9000,'offset':0}}");
        Result result = Commands.auditEvents(
                journal,
                writeFile("e", events),
                Options.builder()
                        .setOption(
                                StreamOptions.CONNECTOR_CONFIG,
                                connectorSetting == null
                                        ? null
                                        : writeFile("c", "connector.class=MySqlConnector~" + connectorSetting)));

        assertThat(result.hasPassedChecks()).isEqualTo(expectedCause == null);
        if (expectedCause != null) {
            String[] parts = expectedCause.split(" ", 3);
            assertThat(result.audit().causes())
                    .singleElement()
                    .returns(parts[0], cause -> cause.kind().getLabel())
                    .returns(parts[1], AuditResult.Cause::column)
                    .satisfies(cause -> assertThat(cause.hint()).contains(parts[2]));
        }
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            {'config':{'database.password':secret}}                      | c:1: the JSON is invalid
            connector.class=X~transforms=a~transforms.a.type=acme.Secret | cannot follow transforms.a
            connector.class=X~column.mask.hash.MD5.with.salt.secret=(    | not a regular expression
            database.password=secret                                     | there is no connector.class
            """)
    void rejectsConnectorConfigWithoutShowingSecrets(String config, String expectedMessage) throws IOException {
        Options.Builder options = Options.builder().setOption(StreamOptions.CONNECTOR_CONFIG, writeFile("c", config));
        assertThatThrownBy(() -> Commands.auditEvents(writeFile("j", HEADER), writeFile("e", ""), options))
                .hasMessageContaining(expectedMessage)
                .message()
                .doesNotContainIgnoringCase("secret");
    }

    @ParameterizedTest
    @ValueSource(strings = {"'kind':null", "'kind':'insert','key':{'k':1},'set':{'v':[1,null]}"})
    void rejectsJournalEntryWithNullField(String fields) throws IOException {
        Path journal = writeFile("j", HEADER + "{'tx':1,'table':'t'," + fields + "}~{'end':true}");
        Path events = writeFile("e", "");

        assertThatThrownBy(() -> Commands.auditEvents(journal, events, false))
                .hasMessageContaining("j:2: this is not a valid journal entry");
    }
}

package dbloadgen.server;

import dbloadgen.command.CommandSpec;
import dbloadgen.command.EndToEndCommand;
import dbloadgen.config.Option;
import dbloadgen.config.WorkloadOptions;
import io.swagger.v3.oas.models.media.BooleanSchema;
import io.swagger.v3.oas.models.media.ObjectSchema;
import io.swagger.v3.oas.models.media.Schema;
import io.swagger.v3.oas.models.media.StringSchema;
import java.util.LinkedHashMap;
import java.util.Map;

/** Generates the OpenAPI schema of a run request from the declarations of the commands. */
final class RunRequestSchema {
    static final String NAME = "RunRequest";
    static final String REFERENCE = "#/components/schemas/" + NAME;

    private RunRequestSchema() {}

    static Schema<?> createSchema() {
        Schema<?> request = new ObjectSchema();
        StringSchema command = new StringSchema()._default(EndToEndCommand.SPEC.name());
        request.addProperty(RunRequestParser.COMMAND_FIELD, command);
        request.addProperty(
                WorkloadOptions.REST_OVERRIDES,
                new ObjectSchema()
                        .additionalProperties(true)
                        .description("workload keys as for --set, dotted or nested")
                        .example(Map.of("duration", "30s")));
        request.addProperty(
                RunRequestParser.REPAIR_FIELD,
                new BooleanSchema().description("for verify: write the script that /api/runs/{id}/repair returns"));
        for (CommandSpec<?> spec : RunRequestParser.listSpecs()) {
            command.addEnumItem(spec.name());
            RunRequestParser.getOptionsByField(spec).forEach((field, option) -> addField(request, field, option));
        }
        return request;
    }

    private static void addField(Schema<?> object, String field, Option option) {
        String[] path = field.split("\\.", 2);
        if (path.length == 1) {
            object.addProperty(
                    field,
                    (option.kind() == Option.Kind.FLAG ? new BooleanSchema() : new StringSchema())
                            .description(
                                    switch (option.kind()) {
                                        case CONNECTION ->
                                            "as " + option.name() + ", but only a name from /api/connections";
                                        case WORKLOAD ->
                                            "as " + option.name() + ", but only a name from /api/workloads";
                                        default -> option.description();
                                    }));
        } else {
            addField(
                    object.getProperties()
                            .computeIfAbsent(path[0], _ -> new ObjectSchema().properties(new LinkedHashMap<>())),
                    path[1],
                    option);
        }
    }
}

package io.trinokylin.builder.cli;

import io.trinokylin.builder.trino.Explanation;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** Says what would answer a query. */
@Command(
        name = "explain",
        description =
                "Says which cuboids answer a query or, with exit status 1, why none does and what to add to the model.")
final class ExplainCommand extends BaseCommand {
    @Parameters(paramLabel = "SQL")
    private String sql;

    @Option(names = "--schema", paramLabel = "NAME", description = "The schema of tables that are named without one.")
    private @Nullable String schema;

    @Override
    public Integer call() {
        Explanation explanation = Explanation.of(workspace().endpoint(), Optional.ofNullable(schema), sql);
        console().line(explanation.text());
        return explanation.hit() ? CubeBuilder.DONE : CubeBuilder.FAILED;
    }
}

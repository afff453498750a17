package io.trinokylin.builder.cli;

import io.trino.jdbc.TrinoConnection;
import io.trinokylin.builder.trino.Endpoint;
import io.trinokylin.builder.trino.QueryException;
import io.trinokylin.builder.trino.Result;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.List;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** Plans a query as if it had to use cubes, so that the connector says what stands in the way. */
@Command(
        name = "explain",
        description =
                "Says which cuboids answer a query or, with exit status 1, why none does and what to add to the model.")
final class ExplainCommand extends BaseCommand {
    private static final Pattern CUBE =
            Pattern.compile("cube=.* segments=.*?(?=(, (filterPredicate|dynamicFilters) = .*)?]$)", Pattern.MULTILINE);
    private static final String REQUIRED = "cube_usage is required, but the ";

    @Parameters(paramLabel = "SQL")
    private String sql;

    @Option(names = "--schema", paramLabel = "NAME", description = "The schema of tables that are named without one.")
    private @Nullable String schema;

    @Override
    public Integer call() throws SQLException {
        Endpoint endpoint = workspace().endpoint();
        try (Connection connection = endpoint.connect();
                Statement statement = connection.createStatement()) {
            connection.setSchema(schema);
            connection.unwrap(TrinoConnection.class).setSessionProperty(endpoint.catalog() + ".cube_usage", "required");
            String plan = Result.of(statement, "EXPLAIN " + SqlCommand.statement(sql))
                    .texts()
                    .getFirst();
            List<String> cubes = CUBE.matcher(plan)
                    .results()
                    .map(MatchResult::group)
                    .distinct()
                    .toList();
            cubes.forEach(console()::line);
            if (cubes.isEmpty()) {
                console()
                        .line("The query reads no model's fact table through catalog %s."
                                .formatted(endpoint.catalog()));
            }
            return cubes.isEmpty() ? CubeBuilder.FAILED : CubeBuilder.DONE;
        } catch (SQLException e) {
            String message = String.valueOf(new QueryException(e).getMessage());
            if (!message.startsWith(REQUIRED)) {
                throw e;
            }
            console().line("The " + message.substring(REQUIRED.length()));
            return CubeBuilder.FAILED;
        }
    }
}

package io.trinokylin.builder.trino;

import io.trino.jdbc.TrinoConnection;
import io.trinokylin.store.Sql;
import io.trinokylin.store.task.ErrorCodes;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.List;
import java.util.Optional;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;

/**
 * What would answer a query.
 *
 * @param hit whether cubes would answer all that it asks of fact tables
 * @param text the cuboids, or else why none answers and what to add to the model
 */
public record Explanation(boolean hit, String text) {
    private static final Pattern CUBE =
            Pattern.compile("cube=.* segments=.*?(?=(, (filterPredicate|dynamicFilters) = .*)?]$)", Pattern.MULTILINE);

    /** Plans the query as if it had to use cubes, so that the connector says what stands in the way. */
    public static Explanation of(Endpoint endpoint, Optional<String> schema, String sql) {
        try (Connection connection = endpoint.connect();
                Statement statement = connection.createStatement()) {
            connection.setSchema(schema.orElse(null));
            connection.unwrap(TrinoConnection.class).setSessionProperty(endpoint.catalog() + ".cube_usage", "required");
            List<String> cubes = CUBE.matcher(
                            Result.of(statement, statement(sql)).texts().getFirst())
                    .results()
                    .map(MatchResult::group)
                    .distinct()
                    .toList();
            return new Explanation(
                    !cubes.isEmpty(),
                    cubes.isEmpty()
                            ? "The query reads no model's fact table through catalog %s.".formatted(endpoint.catalog())
                            : String.join("\n", cubes));
        } catch (SQLException e) {
            QueryException failure = new QueryException(e);
            if (!failure.isCubeRequired()) {
                throw failure;
            }
            return new Explanation(
                    false,
                    "The " + String.valueOf(failure.getMessage()).substring(ErrorCodes.CUBE_REQUIRED_PREFIX.length()));
        }
    }

    /**
     * Returns the statement that plans some SQL. With the option there, text that starts with ANALYZE cannot make it
     * run.
     */
    public static String statement(String sql) {
        return "EXPLAIN (TYPE DISTRIBUTED) " + Sql.statement(sql);
    }
}

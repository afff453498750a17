package io.trinokylin.builder.recommend;

import static java.util.Objects.requireNonNullElse;
import static java.util.stream.Collectors.groupingBy;

import com.google.common.base.Ascii;
import com.google.common.collect.ListMultimap;
import com.google.common.collect.MultimapBuilder;
import io.trino.grammar.sql.SqlBaseLexer;
import io.trinokylin.builder.TextFiles;
import io.trinokylin.builder.trino.Endpoint;
import io.trinokylin.builder.trino.Explanation;
import io.trinokylin.builder.trino.QueryException;
import io.trinokylin.builder.trino.Result;
import io.trinokylin.store.BadInputException;
import io.trinokylin.store.log.LoggedQuery;
import io.trinokylin.store.log.QueryRequirements;
import io.trinokylin.store.task.Task;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Optional;
import java.util.stream.Collectors;
import org.antlr.v4.runtime.CharStream;
import org.antlr.v4.runtime.CharStreams;
import org.antlr.v4.runtime.Token;

/** Reads workloads. */
public final class Workloads {
    private static final int MAX_MEBIBYTES = 16;
    private static final int MAX_QUERIES = 5000;
    private static final String NO_AGGREGATION =
            "it aggregates no table of the catalog, or does so in a shape that cannot be offered to a cube";

    private Workloads() {}

    /** Has Trino plan each statement of a file, so that the connector says what each aggregation would need. */
    public static List<WorkloadQuery> ofFile(Path file, Endpoint endpoint, Optional<String> schema) {
        ListMultimap<String, Integer> lines = split(TextFiles.read(file, MAX_MEBIBYTES));
        if (lines.isEmpty() || lines.keySet().size() > MAX_QUERIES) {
            throw new BadInputException(
                    "%s has %d different statements. It needs from 1 to %d, with semicolons between them"
                            .formatted(file, lines.keySet().size(), MAX_QUERIES));
        }
        try (Connection connection =
                        endpoint.adding("extraCredentials", Task.SURVEY, "true").connect();
                Statement statement = connection.createStatement()) {
            connection.setSchema(schema.orElse(null));
            return lines.keySet().stream()
                    .map(sql -> survey(
                            statement,
                            "line " + lines.get(sql).getFirst(),
                            lines.get(sql).size(),
                            sql))
                    .toList();
        } catch (SQLException e) {
            throw new QueryException(e);
        }
    }

    private static WorkloadQuery survey(Statement statement, String label, int count, String sql) {
        try {
            List<QueryRequirements> requirementsList =
                    QueryRequirements.IN_PLAN
                            .findIn(Result.of(statement, Explanation.statement(sql))
                                    .texts()
                                    .getFirst())
                            .stream()
                            .distinct()
                            .toList();
            return new WorkloadQuery(
                    label,
                    count,
                    requirementsList,
                    Optional.of(NO_AGGREGATION).filter(_ -> requirementsList.isEmpty()));
        } catch (SQLException e) {
            QueryException failure = new QueryException(e);
            if (e.getErrorCode() == 0) {
                throw failure;
            }
            return new WorkloadQuery(
                    label,
                    count,
                    List.of(),
                    Optional.of(Ascii.truncate(String.valueOf(failure.getMessage()), 300, "...")));
        }
    }

    /** Returns the lines on which each statement starts. */
    private static ListMultimap<String, Integer> split(String text) {
        CharStream characters = CharStreams.fromString(text + "\n;");
        SqlBaseLexer lexer = new SqlBaseLexer(characters);
        ListMultimap<String, Integer> statements =
                MultimapBuilder.linkedHashKeys().arrayListValues().build();
        Token first = null;
        int end = 0;
        for (Token token = lexer.nextToken(); token.getType() != Token.EOF; token = lexer.nextToken()) {
            if (token.getText().equals(";")) {
                if (first != null) {
                    statements.put(
                            characters.getText(org.antlr.v4.runtime.misc.Interval.of(first.getStartIndex(), end)),
                            first.getLine());
                }
                first = null;
            } else if (token.getChannel() == Token.DEFAULT_CHANNEL) {
                first = requireNonNullElse(first, token);
                end = token.getStopIndex();
            }
        }
        return statements;
    }

    /** Groups a log by what its queries asked. */
    public static List<WorkloadQuery> ofLog(List<LoggedQuery> log) {
        return log.stream()
                .collect(groupingBy(
                        query -> List.of(
                                query.fact(), query.shape(), query.reason().isPresent()),
                        LinkedHashMap::new,
                        Collectors.toList()))
                .values()
                .stream()
                .map(same -> {
                    LoggedQuery query = same.getFirst();
                    List<QueryRequirements> requirementsList =
                            query.requirements().filter(_ -> query.reason().isPresent()).stream()
                                    .toList();
                    return new WorkloadQuery(
                            query.shape().orElse("a read of " + query.fact()),
                            same.size(),
                            requirementsList,
                            query.reason().filter(_ -> requirementsList.isEmpty()));
                })
                .toList();
    }
}

package io.trinokylin.builder.cli;

import io.trino.jdbc.TrinoConnection;
import io.trinokylin.builder.trino.Result;
import io.trinokylin.store.Sql;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** Runs one statement. */
@Command(name = "sql", description = "Runs a SQL statement, and prints its rows.")
final class SqlCommand extends JsonCommand {
    @Parameters(paramLabel = "SQL")
    private String sql;

    @Option(names = "--schema", paramLabel = "NAME", description = "The schema of tables that are named without one.")
    private @Nullable String schema;

    @Option(
            names = "--session",
            paramLabel = "NAME=VALUE",
            description = "A session property, such as kylin.cube_usage=required. Can be repeated.")
    private Map<String, String> session = new LinkedHashMap<>();

    @Override
    public Integer call() throws SQLException {
        try (Connection connection = workspace().endpoint().connect();
                Statement statement = connection.createStatement()) {
            connection.setSchema(schema);
            session.forEach(connection.unwrap(TrinoConnection.class)::setSessionProperty);
            Result result = Result.of(statement, Sql.statement(sql));
            if (!json && result.columns().equals(List.of("Query Plan"))) {
                result.texts().forEach(console()::line);
            } else {
                console().print(result, json, "NULL");
            }
        }
        return CubeBuilder.DONE;
    }
}

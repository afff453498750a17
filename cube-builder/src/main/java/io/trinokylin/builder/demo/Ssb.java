package io.trinokylin.builder.demo;

import io.trino.jdbc.TrinoStatement;
import io.trinokylin.builder.Progress;
import io.trinokylin.builder.trino.Endpoint;
import io.trinokylin.builder.trino.Result;
import io.trinokylin.store.BadInputException;
import io.trinokylin.store.Sql;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Loads the benchmark's tables into the schema {@code ssb} of the {@code hive} catalog. */
public final class Ssb {
    public static final String NAME = "ssb";

    private static final String MARK = "trino-kylin demo, scale ";
    private static final Pattern CREATE = Pattern.compile("CREATE TABLE hive\\.ssb\\.(\\w+) ");

    private Ssb() {}

    public static String model() {
        return NamedSql.resource(Ssb.class, "model.yaml");
    }

    public static List<NamedSql> queries() {
        return NamedSql.parse(NamedSql.resource(Ssb.class, "queries.sql"));
    }

    /** Creates the tables that are not there at this scale. It replaces only tables that it has made itself. */
    public static void load(Endpoint endpoint, String scale, Progress progress) throws SQLException {
        try (Connection connection = endpoint.connect();
                Statement statement = connection.createStatement()) {
            Map<String, String> comments = new HashMap<>();
            Result.of(
                            statement,
                            "SELECT table_name, comment FROM system.metadata.table_comments WHERE catalog_name = 'hive' AND schema_name = 'ssb'")
                    .rows()
                    .forEach(row -> comments.put(Result.text(row, 0), Result.text(row, 1)));
            statement
                    .unwrap(TrinoStatement.class)
                    .setProgressMonitor(stats ->
                            progress.advance(stats.getProgressPercentage().orElse(0) / 100));
            for (NamedSql script :
                    NamedSql.parse(NamedSql.resource(Ssb.class, "tables.sql").replace("${scale}", scale))) {
                Matcher create = CREATE.matcher(script.sql());
                if (!create.lookingAt()) {
                    statement.execute(script.sql());
                    continue;
                }
                String table = create.group(1);
                String comment = comments.getOrDefault(table, MARK);
                if (!comment.startsWith(MARK)) {
                    throw new BadInputException(
                            "hive.ssb.%s exists, and the demo did not make it. Run the demo in another --home"
                                    .formatted(table));
                }
                if (!comment.equals(MARK + scale)) {
                    progress.step("Load ssb." + table);
                    statement.execute("DROP TABLE IF EXISTS hive.ssb." + table);
                    statement.execute(create.replaceFirst("$0COMMENT " + Sql.string(MARK + scale) + " "));
                }
            }
        }
    }
}

package io.trinokylin.testing.benchmark;

import io.trinokylin.builder.demo.NamedSql;
import io.trinokylin.store.Sql;
import java.nio.file.Files;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.List;

/** A warehouse of events and orders in the schema dw, its models, and queries in the shapes that BI tools write. */
public final class Events {
    /** The data ends on the day before this, so the queries' clock is stopped there. */
    private static final String NOW = "at_timezone(TIMESTAMP '2027-01-02 09:41:07.000 UTC', current_timezone())";

    private Events() {}

    /** Returns the statements that create the tables, with 300,000 events for each unit of scale. */
    public static List<String> tables(int scale) {
        return Bench.resource("events/tables.sql")
                .replace("${scale}", Integer.toString(scale))
                .lines()
                .filter(line -> line.startsWith("CREATE"))
                .map(Sql::statement)
                .toList();
    }

    /** Creates the tables with 12 million events, unless an earlier run has. */
    static void load(Bench bench) throws SQLException {
        if (Files.notExists(bench.product().home().resolve("data/warehouse/dw/events"))) {
            try (Connection connection = bench.kylin("auto").connect()) {
                Bench.execute(connection, tables(40));
            }
        }
    }

    public static String model(String name) {
        return Bench.resource("events/" + name + ".yaml");
    }

    public static List<NamedSql> queries() {
        return NamedSql.parse(Bench.resource("events/queries.sql")
                .replaceAll("(?i)\\bnow\\(\\)", NOW)
                .replace("CURRENT_DATE", "date(" + NOW + ")"));
    }

    /** Returns the time zone that a query runs in. */
    public static String zone(NamedSql query) {
        return query.name().contains("@") ? query.name().substring(query.name().indexOf('@') + 1) : "UTC";
    }
}

package io.trinokylin.testing.benchmark;

import static java.util.Locale.ENGLISH;

import com.google.common.collect.ImmutableMap;
import io.trinokylin.builder.demo.NamedSql;
import io.trinokylin.builder.demo.Timing;
import io.trinokylin.builder.trino.Endpoint;
import java.io.IOException;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;

/**
 * Times ranges and grains of a timestamp on 12 million events, which are partitioned by day and have an hourly
 * dimension.
 */
record EventsSuite(Bench bench) {

    private static final Map<String, String> AGGREGATES = ImmutableMap.of(
            "count",
            "count(*)",
            "revenue",
            "sum(amount)",
            "latency",
            "avg(latency_ms)",
            "users",
            "count(DISTINCT user_id)");
    private static final String BY_TIME =
            "SELECT date_trunc('day', event_ts), %s FROM dw.events WHERE event_ts >= TIMESTAMP '2026-12-10 %s' AND event_ts < TIMESTAMP '2026-12-31 %2$s' GROUP BY 1";
    private static final String BY_PARTITION =
            "SELECT CAST(dt AS timestamp(3)), %s FROM dw.events WHERE dt >= '2026-12-10' AND dt < '2026-12-31' GROUP BY dt";

    void run() throws SQLException, IOException {
        Events.load(bench);
        bench.use("events", Events.model("events"));
        System.out.printf(ENGLISH, "%nBringing the cube up to date took %.1f s.%n", bench.run("build", "events"));

        Endpoint cube = bench.kylin("auto").with(Map.of("timezone", "UTC"));
        Endpoint hive = bench.hive().with(Map.of("timezone", "UTC"));
        Race.report(
                List.of("by event_ts", "by dt"),
                new Race().run(bench.warmUp(), 41, peer(cube, BY_TIME, "00:00:00"), peer(cube, BY_PARTITION, "")));
        Race.report(
                List.of("Hive, ragged ends", "cube"),
                new Race()
                        .run(
                                bench.warmUp() / 10,
                                11,
                                peer(hive, BY_TIME, "14:37:12"),
                                peer(cube, BY_TIME, "14:37:12")));
        try (Connection connection = cube.connect()) {
            String plan = Timing.of(connection, "EXPLAIN " + BY_TIME.formatted("count(*)", "14:37:12"), 1)
                    .rows()
                    .toString();
            Pattern.compile("remainder=\\d+ files")
                    .matcher(plan)
                    .results()
                    .forEach(match -> System.out.printf("%nThe ragged range has a %s.%n", match.group()));
        }
    }

    private static Race.Peer peer(Endpoint endpoint, String template, String timeOfDay) {
        // A sum of doubles depends on their order, so it is rounded before rows are compared.
        return new Race.Peer(
                endpoint,
                AGGREGATES.entrySet().stream()
                        .map(aggregate -> new NamedSql(
                                aggregate.getKey(),
                                template.formatted("round(" + aggregate.getValue() + ", 2)", timeOfDay)))
                        .toList());
    }
}

package io.trinokylin.testing.benchmark;

import static java.util.stream.Collectors.groupingBy;
import static java.util.stream.Collectors.toSet;

import com.google.common.collect.Lists;
import com.google.common.collect.Sets;
import io.trinokylin.builder.demo.NamedSql;
import io.trinokylin.builder.demo.Timing;
import io.trinokylin.builder.trino.Endpoint;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Stream;

/** Times the BI tools' queries on current cubes, and again with 1% more rows in 50 files that are not built. */
record LiveSuite(Bench bench) {
    private static final int FILES = 50;
    private static final int ROUNDS = 3;
    private static final List<String> CUBES = List.of("events", "orders", "legacy");

    private static final NamedSql DAILY_USERS = new NamedSql(
            "daily active users",
            "SELECT date(event_ts), count(DISTINCT user_id) FROM dw.events GROUP BY 1 ORDER BY 1");

    /** The new rows are those of the last day once more, and a tenth of their users are new. */
    private static final List<String> INSERTS = List.of(
            "INSERT INTO dw.events SELECT event_id + 100000000, event_ts, user_id || IF(event_id %% 10 = 0, 'x', ''), session_id || 'x', event_name, country_code, device, props, payload, tags, amount, latency_ms, dt FROM dw.events WHERE dt = '2027-01-01' AND event_id BETWEEN 11800000 + 2400 * %1$d AND 11802399 + 2400 * %1$d",
            "INSERT INTO dw.orders SELECT order_id + 100000000, created_at, customer_id, product_id, country_code, status, channel, quantity, amount, discount, order_date FROM dw.orders WHERE order_date = DATE '2027-01-01' AND order_id BETWEEN 7900000 + 1600 * %1$d AND 7901599 + 1600 * %1$d");

    void run() throws SQLException, IOException {
        Events.load(bench);
        for (String cube : CUBES) {
            bench.apply(Events.model(cube));
        }
        for (String cube : List.of("events", "orders", "orders_legacy")) {
            bench.manage("online", cube);
            bench.manage("build", cube);
        }
        List<NamedSql> queries = usingACube(Events.queries().stream()
                .filter(query -> !query.sql().startsWith("EXECUTE"))
                .toList());
        time(queries, 2, 0);
        Set<Path> built = files();
        try {
            for (int file = 0; file < FILES; file++) {
                int number = file;
                bench.execute(Lists.transform(INSERTS, sql -> sql.formatted(number)));
            }
            System.out.printf(
                    "%n%d of the %d queries that used a cube still do, beside %d new files.%n",
                    usingACube(queries).size(),
                    queries.size(),
                    Sets.difference(files(), built).size());
            Map<String, Double> live = time(queries, 2, ROUNDS);
            Race.report(
                    List.of("Hive", "cube and new files"),
                    new Race()
                            .run(
                                    1,
                                    5,
                                    new Race.Peer(bench.hive(), List.of(DAILY_USERS)),
                                    new Race.Peer(bench.kylin("auto"), List.of(DAILY_USERS))));
            removeAllBut(built);
            Race.report(List.of("with new files", "current"), List.of(live, time(queries, 1, ROUNDS)));
        } finally {
            removeAllBut(built);
        }
    }

    private Endpoint in(String zone) {
        return bench.kylin("auto").with(Map.of("timezone", zone));
    }

    private List<NamedSql> usingACube(List<NamedSql> queries) throws SQLException {
        List<NamedSql> hits = new ArrayList<>();
        for (NamedSql query : queries) {
            try (Connection connection = in(Events.zone(query)).connect()) {
                if (Timing.of(connection, "EXPLAIN " + query.sql(), 1)
                        .rows()
                        .toString()
                        .contains("cube=")) {
                    hits.add(query);
                }
            }
        }
        return hits;
    }

    /** Returns each query's median milliseconds. */
    private Map<String, Double> time(List<NamedSql> queries, int warmUp, int rounds) throws SQLException {
        Map<String, Double> millis = new TreeMap<>();
        for (Map.Entry<String, List<NamedSql>> zone :
                queries.stream().collect(groupingBy(Events::zone)).entrySet()) {
            millis.putAll(new Race()
                    .run(warmUp, rounds, new Race.Peer(in(zone.getKey()), zone.getValue()))
                    .getFirst());
        }
        return millis;
    }

    private Set<Path> files() throws IOException {
        try (Stream<Path> all = Files.walk(bench.product().home().resolve("data/warehouse/dw"))) {
            return all.filter(
                            file -> Files.isRegularFile(file) && file.toString().matches(".*=[^/]*/[^./][^/]*"))
                    .collect(toSet());
        }
    }

    private void removeAllBut(Set<Path> kept) throws IOException {
        for (Path file : Sets.difference(files(), kept)) {
            Files.delete(file);
        }
    }
}

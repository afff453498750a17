package io.trinokylin.testing.benchmark;

import static com.google.common.base.Preconditions.checkState;

import com.google.common.collect.Lists;
import io.trinokylin.builder.demo.NamedSql;
import io.trinokylin.builder.demo.Ssb;
import io.trinokylin.store.Sql;
import io.trinokylin.testing.benchmark.Race.Peer;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.time.LocalDate;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** The measurements of builds and of segments. */
record BuildSuites(Bench bench) {
    private static final Pattern SUMMARY = Pattern.compile("sorted_by=ARRAY\\[(.*?)]\\) AS (.*)");
    private static final int DAYS = 3650;

    void build() throws SQLException, IOException {
        bench.use(Ssb.NAME, Ssb.model());
        summaryTables();
        Bench.header("Measure", "Peer", "cube", "cube ÷ peer");
        for (String run : List.of("first", "second")) {
            bench.run("purge", Ssb.NAME);
            double cube = bench.run("build", Ssb.NAME);
            double duckDb = duckDb();
            Bench.print("Seconds of the " + run + " run, against DuckDB", duckDb, cube, cube / duckDb);
        }
        double summaries = 0;
        for (NamedSql table : Bench.queries("summary-tables.sql")) {
            summaries += bench.tableMegabytes(table.name());
        }
        double megabytes = bench.megabytes(Ssb.NAME);
        Bench.print("MB, against the summary tables", summaries, megabytes, megabytes / summaries);
    }

    /** Creates the hand-made summary tables, unless an earlier run has. */
    void summaryTables() throws SQLException {
        List<NamedSql> missing = Bench.queries("summary-tables.sql").stream()
                .filter(table -> !Files.exists(bench.table(table.name())))
                .toList();
        if (!missing.isEmpty()) {
            Bench.header("Summary tables created", "Seconds");
            Bench.print(missing.size(), bench.execute(Lists.transform(missing, NamedSql::sql)));
        }
    }

    /** Writes the same seven sorted tables from the same files. */
    private double duckDb() throws SQLException {
        Path output = bench.product().home().resolve("var");
        try (Connection connection = DriverManager.getConnection("jdbc:duckdb:")) {
            Bench.execute(
                    connection,
                    Stream.of("customer", "supplier", "part", "dates", "lineorder")
                            .map(table -> "CREATE VIEW %s AS FROM read_parquet(%s)"
                                    .formatted(
                                            table,
                                            Sql.string(bench.table(table)
                                                    + (table.equals("lineorder") ? "/*=*/2*" : "/2*"))))
                            .toList());
            return Bench.execute(
                    connection,
                    Bench.queries("summary-tables.sql").stream()
                            .map(table -> {
                                MatchResult parts = SUMMARY.matcher(table.sql())
                                        .results()
                                        .findFirst()
                                        .orElseThrow();
                                return "COPY (%s ORDER BY %s) TO %s"
                                        .formatted(
                                                parts.group(2),
                                                parts.group(1).replace("'", ""),
                                                Sql.string(output.resolve(table.name() + ".parquet")
                                                        .toString()));
                            })
                            .toList());
        }
    }

    /** Builds 79 months, times the queries with the last one read from Hive, and then adds it. */
    void increment() throws SQLException, IOException {
        bench.use(Ssb.NAME, Ssb.model());
        bench.run("purge", Ssb.NAME);
        double most = bench.run("build", Ssb.NAME, "--to", "1998-08-01");
        for (NamedSql query : Ssb.queries()) {
            checkState(
                    bench.manage("sql", "--schema", Ssb.NAME, "EXPLAIN " + query.sql())
                            .contains("cube="),
                    "No cube takes part in %s",
                    query.name());
        }
        new QuerySuites(bench).againstHive(Ssb.queries(), Ssb.queries(), "auto");
        double last = bench.run("sync", Ssb.NAME);
        double merge = bench.run("merge", Ssb.NAME);
        Bench.header("79 months, s", "One more, s", "Ratio", "Merging the two segments, s");
        Bench.print(most, last, last / most, merge);
    }

    /**
     * Asks for one week of two equal tables of ten years. One has a segment for every day, and the other for the last
     * 30.
     */
    void days() throws SQLException, IOException {
        List<Peer> peers = new ArrayList<>();
        for (int days : List.of(DAYS, 30)) {
            String name = "days_" + days;
            bench.execute(List.of(
                    ("CREATE TABLE IF NOT EXISTS %s WITH (format = 'PARQUET', partitioned_by = ARRAY['yr']) AS SELECT *, year(dt) yr FROM"
                                    + " (SELECT n %% 5 kind, n * d amount, date_add('day', -d, DATE '2025-01-01') dt FROM UNNEST(sequence(1, %d)) a(d), UNNEST(sequence(1, 20)) b(n))")
                            .formatted(name, DAYS)));
            bench.use(
                    name,
                    "{model: %1$s, fact: ssb.%1$s, partition: {column: dt}, cubes: [{name: %1$s, dimensions: [kind], measures: {total: sum(amount)}}]}"
                            .formatted(name));
            double seconds = bench.run(
                    "build",
                    name,
                    "--segment-size",
                    "day",
                    "--parallel",
                    "3",
                    "--from",
                    LocalDate.of(2025, 1, 1).minusDays(days).toString());
            Bench.header("Segments", "Bringing them up to date, s");
            Bench.print(bench.list("segments", name).size(), seconds);
            String week =
                    "SELECT kind, sum(amount) FROM %s WHERE yr = 2024 AND dt BETWEEN DATE '2024-12-10' AND DATE '2024-12-16' GROUP BY 1"
                            .formatted(name);
            peers.add(new Peer(bench.kylin("required"), List.of(new NamedSql("one week", week))));
        }
        bench.run("online", "days_" + DAYS);
        Race.report(
                List.of("3,650 segments", "30 segments"),
                new Race().run(3 * bench.warmUp(), 101, peers.get(0), peers.get(1)));
    }

    /** Counts a text column of ten million distinct values exactly. */
    void dictionary() throws SQLException, IOException {
        bench.execute(List.of(
                "CREATE TABLE IF NOT EXISTS visits WITH (format = 'PARQUET') AS SELECT a % 10 site, 'visitor-' || CAST(a * 10000 + b AS varchar) visitor"
                        + " FROM UNNEST(sequence(1, 1000)) x(a), UNNEST(sequence(1, 10000)) y(b)"));
        bench.use(
                "visits",
                "{model: visits, fact: ssb.visits, cubes: [{name: visits, dimensions: [site], measures: {visitors: count(DISTINCT visitor)}}]}");
        Bench.header("Bringing the cube up to date, s");
        Bench.print(bench.run("build", "visits"));
        List<NamedSql> queries = List.of(new NamedSql("distinct text", "SELECT count(DISTINCT visitor) FROM visits"));
        new QuerySuites(bench).againstHive(queries, queries, "required");
    }
}

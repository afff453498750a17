package io.trinokylin.testing.benchmark;

import static java.util.Objects.requireNonNull;

import io.trinokylin.builder.demo.NamedSql;
import io.trinokylin.builder.trino.Endpoint;
import io.trinokylin.testing.Product;
import io.trinokylin.testing.S3;
import io.trinokylin.testing.Service;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.SQLException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;

/** The freshness check of three years of daily partitions, on S3 with a delay added to every request. */
record StorageSuite(Bench bench, SlowLink link) {
    private static final int S3_PORT = 21_400;
    private static final int ROUNDS = 7;
    private static final int CLIENTS = 8;
    private static final String ALL = "SELECT kind, sum(amount) FROM daily GROUP BY 1";
    private static final String MODEL = """
        model: daily
        fact: ssb.daily
        joins: [{table: ssb.calendar, condition: dt = d}]
        partition: {column: dt}
        cubes: [{name: daily, dimensions: [dt, kind], derived: [ym], measures: {total: sum(amount)}, grace_period: %s}]""";

    static void run(Product main) throws IOException, SQLException {
        Product product = Product.empty(main.directory(), main.home().resolve("var/storage"));
        product.run("models").output();
        try (Service _ = S3.start(product.home().resolve("var"), S3_PORT);
                SlowLink link = new SlowLink(S3_PORT)) {
            for (String catalog : List.of("hive", "kylin")) {
                Path file = product.home().resolve("etc/catalog/" + catalog + ".properties");
                Files.writeString(
                        file,
                        Files.readString(file).replace("local:///cubes", "s3://lake/cubes")
                                + "hive.non-managed-table-writes-enabled=true\n" + S3.properties(link.port()));
            }
            try (Product.Server server = product.serve(false)) {
                new StorageSuite(new Bench(product, server, 0), link).measure();
            }
        }
    }

    private void measure() throws IOException, SQLException {
        List<String> load = new ArrayList<>(
                List.of(
                        "CREATE SCHEMA ssb",
                        "CREATE TABLE calendar WITH (external_location = 's3://lake/calendar') AS SELECT d, year(d) * 100 + month(d) ym FROM UNNEST(sequence(DATE '2021-01-01', DATE '2023-12-31')) t(d)",
                        "CREATE TABLE daily (kind bigint, amount bigint, dt date) WITH (external_location = 's3://lake/daily', format = 'PARQUET', partitioned_by = ARRAY['dt'])"));
        IntStream.rangeClosed(2021, 2023)
                .forEach(year -> load.add(
                        "INSERT INTO daily SELECT n % 5, n * day(d), d FROM calendar, UNNEST(sequence(1, 100)) t(n) WHERE ym / 100 = "
                                + year));
        bench.execute(load);
        bench.use("daily", MODEL.formatted("0"));
        bench.run("build", "daily");
        link.delay(Duration.ofMillis(20));

        Bench.header("Query", "Hive, ms", "Hive, requests", "cube, ms", "cube, requests");
        compare("All 1,095 partitions", ALL);
        compare(
                "One month, by the partition column",
                "SELECT kind, sum(amount) FROM daily WHERE dt BETWEEN DATE '2022-03-01' AND DATE '2022-03-31' GROUP BY 1");
        compare(
                "One month, through the date lookup",
                "SELECT kind, sum(amount) FROM daily JOIN calendar ON dt = d WHERE ym = 202203 GROUP BY 1");
        long before = link.requests();
        double rate = new Race()
                .throughput(new Race.Peer(bench.kylin("required"), List.of(new NamedSql("all", ALL))), CLIENTS, ROUNDS);
        Bench.print(
                "All, for each of 8 clients at once",
                "",
                "",
                CLIENTS * 1000 / rate,
                (link.requests() - before) / (CLIENTS * ROUNDS));
        bench.apply(MODEL.formatted("1h"));
        compare("All, with a grace_period", ALL);
    }

    private void compare(String title, String sql) throws SQLException {
        Race race = new Race();
        List<Object> cells = new ArrayList<>(List.of(title));
        for (Endpoint endpoint : List.of(bench.hive(), bench.kylin("required"))) {
            Race.Peer peer = new Race.Peer(endpoint, List.of(new NamedSql(title, sql)));
            int rounds = endpoint.catalog().equals("hive") ? QuerySuites.HIVE_ROUNDS : ROUNDS;
            race.run(0, rounds / 2, peer);
            long before = link.requests();
            cells.add(requireNonNull(race.run(0, rounds, peer).getFirst().get(title)));
            cells.add((link.requests() - before) / rounds);
        }
        Bench.print(cells.toArray());
    }
}

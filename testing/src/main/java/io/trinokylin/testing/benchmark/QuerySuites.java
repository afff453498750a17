package io.trinokylin.testing.benchmark;

import com.google.common.math.Quantiles;
import io.trinokylin.builder.demo.NamedSql;
import io.trinokylin.builder.demo.Ssb;
import io.trinokylin.testing.benchmark.Race.Peer;
import java.io.IOException;
import java.sql.SQLException;
import java.util.List;
import java.util.Map;
import java.util.stream.DoubleStream;
import java.util.stream.Stream;

/** The measurements of queries. */
record QuerySuites(Bench bench) {
    /** A Hive query runs for long enough to be compiled during its first run. */
    static final int HIVE_WARM_UP = 1;

    static final int HIVE_ROUNDS = 3;
    static final int ROUNDS = 21;
    private static final int CLIENTS = 8;

    void ssb() throws SQLException, IOException {
        new BuildSuites(bench).summaryTables();
        bench.use(Ssb.NAME, Ssb.model());
        bench.run("build", Ssb.NAME);
        Race race = new Race();
        Peer summaries = new Peer(bench.hive(), Bench.queries("summary-queries.sql"));
        Peer cube = new Peer(bench.kylin("required"), Ssb.queries());
        List<Map<String, Double>> hive = race.run(HIVE_WARM_UP, HIVE_ROUNDS, new Peer(bench.hive(), Ssb.queries()));
        Race.report(
                List.of("Hive", "summary tables", "cube"),
                Stream.concat(hive.stream(), race.run(bench.warmUp(), ROUNDS, summaries, cube).stream())
                        .toList());

        bench.use(Ssb.NAME, Ssb.model().replaceFirst("(?m)^( *)- name: ssb$", "$0\n$1  grace_period: 1h"));
        Race.report(List.of("summary tables", "cube with grace_period"), race.run(1, ROUNDS, summaries, cube));
        double peerRate = race.throughput(summaries, CLIENTS, 5);
        double cubeRate = race.throughput(cube, CLIENTS, 5);
        Bench.header("Clients", "summary tables, queries/s", "cube with grace_period, queries/s", "Ratio");
        Bench.print(CLIENTS, peerRate, cubeRate, cubeRate / peerRate);
    }

    void fallThrough() throws SQLException, IOException {
        bench.use(Ssb.NAME, Ssb.model());
        bench.run("build", Ssb.NAME);
        List<NamedSql> queries = Bench.queries("fall-through.sql");
        Race.report(
                List.of("kylin", "Hive"),
                new Race().run(5, 11, new Peer(bench.kylin("auto"), queries), new Peer(bench.hive(), queries)));
    }

    void dashboard() throws SQLException, IOException {
        bench.use("dashboard", Bench.resource("dashboard.yaml"));
        double seconds = bench.run("build", "dashboard");
        Bench.header("Bringing the cube up to date, s", "Cuboids, MB");
        Bench.print(seconds, bench.megabytes("dashboard"));
        List<NamedSql> queries = Stream.concat(
                        Bench.queries("dashboard.sql").stream(),
                        Stream.of(
                                new NamedSql(
                                        "top_n",
                                        "SELECT lo_custkey, sum(lo_revenue) FROM lineorder GROUP BY 1 ORDER BY 2 DESC, 1 LIMIT 10")))
                .toList();
        againstHive(queries, queries, "required");
    }

    void againstHive(List<NamedSql> onHive, List<NamedSql> onCube, String usage) throws SQLException {
        Race race = new Race();
        Race.report(
                List.of("Hive", "cube"),
                List.of(
                        race.run(0, HIVE_ROUNDS, new Peer(bench.hive(), onHive)).getFirst(),
                        race.run(bench.warmUp() / 5, ROUNDS / 2, new Peer(bench.kylin(usage), onCube))
                                .getFirst()));
    }

    void start() throws IOException {
        bench.use(Ssb.NAME, Ssb.model());
        bench.run("build", Ssb.NAME);
        Bench.header("Command", "Seconds, median of 5");
        for (String command : List.of("--help", "cubes", "segments ssb", "jobs", "sync ssb")) {
            Bench.print(
                    command,
                    Quantiles.median()
                            .compute(DoubleStream.generate(() -> bench.run(command.split(" ")))
                                    .limit(5)
                                    .toArray()));
        }
    }
}

package io.trinokylin.testing.benchmark;

import com.google.common.collect.ArrayListMultimap;
import com.google.common.collect.ImmutableMap;
import com.google.common.collect.ListMultimap;
import com.google.common.collect.Streams;
import io.trinokylin.builder.demo.NamedSql;
import io.trinokylin.builder.demo.Ssb;
import io.trinokylin.builder.demo.Timing;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.SQLException;
import java.util.List;
import java.util.Map;

/** Size estimates against a build, and a recommended model against the hand-made one. */
record DesignSuite(Bench bench) {
    private static final String RECOMMENDED = "lineorder";
    private static final int TURNS = 3;

    void run() throws IOException, SQLException {
        bench.use(Ssb.NAME, Ssb.model());
        bench.manage("purge", Ssb.NAME);
        double build = bench.run("build", Ssb.NAME);
        double check = bench.run("check", Ssb.NAME);
        Bench.header("check, s", "build, s", "Ratio");
        Bench.print(check, build, check / build);
        Bench.header("Cuboid", "Rows", "Estimate ÷ rows", "Estimate ÷ bytes");
        Streams.forEachPair(
                bench.list("cuboids", Ssb.NAME).stream(),
                bench.list("check", Ssb.NAME).stream().filter(finding -> finding.get("rows") != null),
                (built, estimate) -> Bench.print(
                        String.valueOf(built.get("dimensions")),
                        String.valueOf(built.get("rows")),
                        ratio(estimate, built, "rows"),
                        ratio(estimate, built, "bytes")));
        recommend();
    }

    private static double ratio(Map<String, Object> estimate, Map<String, Object> built, String field) {
        return Bench.number(estimate, field) / Bench.number(built, field);
    }

    private void recommend() throws IOException, SQLException {
        if (bench.list("models").stream().anyMatch(model -> RECOMMENDED.equals(model.get("name")))) {
            bench.manage("drop", RECOMMENDED);
        }
        Path queries = Files.writeString(
                bench.product().home().resolve("var/queries.sql"), NamedSql.resource(Ssb.class, "queries.sql"));
        Path model = queries.resolveSibling("recommended.yaml");
        double recommend = bench.run(
                "recommend", "--queries", queries.toString(), "--schema", Ssb.NAME, "--out", model.toString());
        Map<String, String> models = ImmutableMap.of(RECOMMENDED, Files.readString(model), Ssb.NAME, Ssb.model());
        bench.use(RECOMMENDED, Files.readString(model));
        double build = bench.run("build", RECOMMENDED);

        // Only one of the two can be online, so they take turns in blocks of rounds.
        Race race = new Race();
        ListMultimap<String, Double> millis = ArrayListMultimap.create();
        for (int turn = 0; turn <= TURNS; turn++) {
            for (Map.Entry<String, String> each : models.entrySet()) {
                bench.use(each.getKey(), each.getValue());
                Map<String, Double> times = race.run(
                                turn == 0 ? bench.warmUp() : 0,
                                QuerySuites.ROUNDS / TURNS,
                                new Race.Peer(bench.kylin("required"), Ssb.queries()))
                        .getFirst();
                millis.putAll(each.getKey(), turn == 0 ? List.of() : times.values());
            }
        }
        double own = Timing.geometricMean(millis.get(RECOMMENDED));
        double handMade = Timing.geometricMean(millis.get(Ssb.NAME));
        Bench.header(
                "recommend, s", "Its build, s", "13 queries, ms", "Hand-made model, ms", "Ratio", "MB", "÷ fact table");
        Bench.print(
                recommend,
                build,
                own,
                handMade,
                own / handMade,
                bench.megabytes(RECOMMENDED),
                bench.megabytes(RECOMMENDED) / bench.tableMegabytes("lineorder"));
    }
}

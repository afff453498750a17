package io.trinokylin.testing.benchmark;

import io.trinokylin.builder.Progress;
import io.trinokylin.builder.demo.Ssb;
import io.trinokylin.builder.demo.Timing;
import io.trinokylin.testing.Product;
import java.io.IOException;
import java.sql.SQLException;

/** The same build and queries on a second server, with the tables at scale 1. */
record ScalingSuite(Bench large) {
    void run() throws IOException, SQLException {
        Product product =
                new Product(large.product().directory(), large.product().home().resolve("var/sf1"));
        try (Product.Server server = product.serve(false)) {
            Ssb.load(server.endpoint("hive"), "sf1", Progress.SILENT);
            Bench small = new Bench(product, server, large.warmUp());
            Bench.header("Measure", "Scale 1", "This scale", "Ratio");
            print("Build, s", build(small), build(large));
            print("13 queries, ms", query(small), query(large));
        }
    }

    /** Times the second of two builds. */
    private static double build(Bench bench) throws IOException {
        bench.use(Ssb.NAME, Ssb.model());
        bench.run("build", Ssb.NAME);
        bench.run("refresh", Ssb.NAME);
        return bench.run("refresh", Ssb.NAME);
    }

    private static double query(Bench bench) throws SQLException {
        return Timing.geometricMean(new Race()
                .run(bench.warmUp(), QuerySuites.ROUNDS, new Race.Peer(bench.kylin("required"), Ssb.queries()))
                .getFirst()
                .values());
    }

    private static void print(String measure, double small, double large) {
        Bench.print(measure, small, large, large / small);
    }
}

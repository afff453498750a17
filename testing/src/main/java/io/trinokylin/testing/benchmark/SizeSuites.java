package io.trinokylin.testing.benchmark;

import static java.util.Objects.requireNonNull;

import io.trinokylin.builder.demo.NamedSql;
import io.trinokylin.testing.benchmark.Race.Peer;
import java.io.IOException;
import java.sql.SQLException;
import java.util.List;

/** Sizes that the Star Schema Benchmark does not have. */
record SizeSuites(Bench bench) {
    /** A query that takes Hive this long needs few rounds on the cube to be compiled. */
    private static final int SLOW_MILLIS = 10_000;

    private static final String MODEL =
            "{model: %1$s, fact: ssb.lineorder, %2$s cubes: [{name: %1$s, measures: {revenue: sum(lo_revenue)}, %3$s}]}";

    void run() throws SQLException, IOException {
        Bench.header("Case", "Build, s", "Hive, ms", "cube, ms", "Hive ÷ cube");
        measure(
                "255 cuboids",
                "lattice",
                "joins: [{table: ssb.dates, condition: lo_orderdate = d_datekey}, {table: ssb.supplier, condition: lo_suppkey = s_suppkey}, {table: ssb.customer, condition: lo_custkey = c_custkey}],",
                "dimensions: [d_year, d_month, s_region, c_region, c_mktsegment, lo_shipmode, lo_orderpriority, lo_linenumber]",
                "SELECT s_region, lo_shipmode, sum(lo_revenue) FROM lineorder JOIN supplier ON lo_suppkey = s_suppkey WHERE lo_linenumber < 3 GROUP BY 1, 2");
        measure(
                "Roll-up to millions of groups",
                "wide",
                "",
                "dimensions: [lo_partkey, lo_shipmode, lo_linenumber], base_cuboid: false, cuboids: [[lo_partkey, lo_shipmode]]",
                "SELECT count(*), max(total) FROM (SELECT lo_partkey, lower(lo_shipmode), sum(lo_revenue) total FROM lineorder GROUP BY 1, 2)");
        String monthly =
                "SELECT lo_shipmode, sum(lo_revenue) FROM lineorder WHERE lo_discount BETWEEN 1 AND 3 GROUP BY 1";
        measure(
                "80 monthly segments",
                "monthly",
                "partition: {column: lo_ordermonth, format: yyyyMM},",
                "dimensions: [lo_discount, lo_shipmode], settings: {segment_size: month, parallel_segments: 2}",
                monthly);
        report("The same, merged", bench.run("merge", "monthly"), monthly);
        for (int copy = 0; copy < 100; copy++) {
            bench.apply(MODEL.formatted("other_" + copy, "", "dimensions: [lo_tax, lo_quantity]"));
        }
        report("The same, beside 100 models of its table", 0, monthly);
        for (int copy = 0; copy < 100; copy++) {
            bench.manage("drop", "other_" + copy);
        }
    }

    private void measure(String title, String name, String model, String cube, String sql)
            throws SQLException, IOException {
        bench.use(name, MODEL.formatted(name, model, cube));
        bench.manage("purge", name);
        report(title, bench.run("build", name), sql);
    }

    private void report(String title, double seconds, String sql) throws SQLException {
        List<NamedSql> query = List.of(new NamedSql(title, sql));
        Race race = new Race();
        double hive = requireNonNull(race.run(0, QuerySuites.HIVE_ROUNDS, new Peer(bench.hive(), query))
                .getFirst()
                .get(title));
        double cube = requireNonNull(race.run(
                        hive > SLOW_MILLIS ? QuerySuites.ROUNDS : 5 * bench.warmUp(),
                        QuerySuites.ROUNDS,
                        new Peer(bench.kylin("required"), query))
                .getFirst()
                .get(title));
        Bench.print(title, seconds, hive, cube, hive / cube);
    }
}

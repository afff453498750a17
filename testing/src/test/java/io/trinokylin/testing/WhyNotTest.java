package io.trinokylin.testing;

import static org.assertj.core.api.Assertions.assertThat;

import io.trinokylin.testing.Fixture.Mode;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.ToDoubleFunction;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.yaml.snakeyaml.Yaml;

/** How users learn what answered a query, and why a cube did not. */
class WhyNotTest {
    private static final String MODEL = """
            model: m
            fact: $.sales
            joins: [{table: ssb.dates, condition: lo_orderdate = d_datekey}]
            cubes: [{name: c, dimensions: [lo_shipmode, lo_tax], measures: {r: sum(lo_revenue)}, base_cuboid: false, cuboids: [[lo_shipmode], [lo_tax]]}]""";

    private static Fixture built(String name) {
        SsbTest.loaded();
        Fixture fixture = new Fixture(name);
        fixture.hive("CREATE TABLE sales AS SELECT * FROM ssb.lineorder WHERE lo_orderkey < 3000");
        fixture.apply(MODEL);
        fixture.run("build", "c");
        return fixture;
    }

    @Test
    void addingTheLinesThatExplainPrintsGivesAHit() {
        Fixture sales = built("advised");
        Yaml yaml = new Yaml();
        Object model = yaml.load(MODEL);
        for (String sql : List.of(
                "SELECT lo_shipmode, lo_tax, count(*) FROM sales GROUP BY 1, 2",
                "SELECT d_year, max(lo_quantity), sum(lo_extendedprice * (100 - lo_discount)) FROM sales JOIN ssb.dates ON lo_orderdate = d_datekey WHERE lo_orderpriority LIKE '1%' GROUP BY 1;",
                "SELECT s_region, count(DISTINCT lo_custkey), sum(if(lo_discount > 5, lo_supplycost, 0)) FROM sales JOIN ssb.supplier ON lo_suppkey = s_suppkey GROUP BY 1")) {
            Product.Outcome miss = sales.attempt("explain", "--schema", sales.name, sql);
            assertThat(miss.status()).isEqualTo(1);
            assertThat(miss.out())
                    .startsWith("The query would read advised.sales from Hive: cube c cannot answer")
                    .contains("then apply it and build:");
            model = merge(model, yaml.load(miss.out().split("then apply it and build:")[1]));
            sales.run("apply", "--yes", sales.file(yaml.dump(model)));
            sales.run("build", "c");
            sales.assertCube(sql.replace(";", ""));
            assertThat(sales.run("explain", "--schema", sales.name, sql))
                    .matches("cube=c cuboid=\\[.*] segments=undated\\R");
        }
    }

    /** Adds entries as a person would: to lists and maps, and to the one cube. */
    private static Object merge(Object old, Object added) {
        if (old instanceof Map<?, ?> map) {
            Map<Object, Object> merged = new LinkedHashMap<>(map);
            ((Map<?, ?>) added)
                    .forEach((key, value) -> merged.merge(
                            key,
                            value,
                            (left, right) -> key.equals("cubes")
                                    ? List.of(merge(((List<?>) left).getFirst(), ((List<?>) right).getFirst()))
                                    : merge(left, right)));
            return merged;
        }
        return old instanceof List<?> list
                ? Stream.concat(list.stream(), ((List<?>) added).stream()).toList()
                : old;
    }

    @Test
    void theLogHasShapesAndReasonsButNoLiterals() {
        Fixture sales = built("logged");
        sales.kylin(Mode.ADD_ON, "SELECT sum(lo_revenue) FROM sales WHERE lo_shipmode IN ('AIR', 'secret')");
        sales.kylin(Mode.ADD_ON, "SELECT sum(lo_quantity * 4711) FROM sales WHERE lo_shipmode LIKE '%secret%'");
        sales.kylin(Mode.ADD_ON, "SELECT lo_tax FROM sales WHERE lo_orderkey = 4711");
        sales.hive("INSERT INTO sales SELECT * FROM sales LIMIT 300");
        sales.kylin(Mode.ADD_ON, "SELECT count(*) FROM sales");
        String log =
                "SELECT outcome, shape, answer, reason, source_share FROM kylin_system.queries WHERE fact = 'logged.sales' ORDER BY query_id";
        Fixture.eventually(
                "all four are logged", () -> sales.kylin(Mode.ADD_ON, log).size() == 4);
        List<List<Object>> rows = sales.kylin(Mode.STOCK, log);
        assertThat(rows.get(0))
                .containsExactly(
                        "HIT",
                        "SELECT sum(lo_revenue) FROM logged.sales WHERE lo_shipmode IN ?",
                        "cube=c cuboid=[lo_shipmode]",
                        null,
                        0.0);
        assertThat(rows.get(3)).startsWith("PARTIAL");
        assertThat((double) rows.get(3).getLast()).isBetween(0.02, 0.2);
        assertThat(rows.get(1).toString())
                .startsWith("[MISS, SELECT sum(lo_quantity * ?) FROM")
                .contains("no measure that gives sum(lo_quantity * ?)");
        assertThat(rows.get(2).toString()).contains("does not aggregate it");
        assertThat(rows.toString()).doesNotContain("secret", "4711");
    }

    @Test
    void jmxCountsHitsAndMisses() {
        Fixture sales = built("counted");
        HttpRequest request = HttpRequest.newBuilder(Servers.ADD_ON.url().resolve("/metrics"))
                .header("X-Trino-User", "test")
                .build();
        try (HttpClient http = HttpClient.newHttpClient()) {
            ToDoubleFunction<String> count = metric -> Double.parseDouble(
                    Pattern.compile("(?im)^\\w*NAME_kylin_\\w*_" + metric + "_AllTime_Count\\S* (\\S+)")
                            .matcher(http.sendAsync(request, HttpResponse.BodyHandlers.ofString())
                                    .join()
                                    .body())
                            .results()
                            .findFirst()
                            .orElseThrow()
                            .group(1));
            double hits = count.applyAsDouble("Hits");
            double misses = count.applyAsDouble("Misses");
            sales.kylin(Mode.ADD_ON, "SELECT count(*) FROM sales");
            sales.kylin(Mode.ADD_ON, "SELECT max(lo_quantity) FROM sales");
            Fixture.eventually(
                    "both are counted",
                    () -> count.applyAsDouble("Hits") > hits && count.applyAsDouble("Misses") > misses);
        }
    }
}

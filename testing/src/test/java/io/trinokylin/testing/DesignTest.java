package io.trinokylin.testing;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.collect.Iterables;
import com.google.common.collect.Lists;
import io.trinokylin.builder.demo.NamedSql;
import io.trinokylin.builder.demo.Ssb;
import io.trinokylin.testing.Fixture.Mode;
import io.trinokylin.testing.benchmark.Benchmark;
import io.trinokylin.testing.benchmark.SsbConstants;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Random;
import org.junit.jupiter.api.Test;

/** Looking at the source, checking a model, and having one recommended. */
class DesignTest {
    private static final Map<String, String> SSB_TABLES = Map.of(
            "lineorder",
            "WITH (partitioned_by = ARRAY['lo_ordermonth'])",
            "dates",
            "",
            "customer",
            "",
            "supplier",
            "",
            "part",
            "");

    /** Returns a copy of the benchmark's tables that no model names. */
    static Fixture copyOfSsb(String name) {
        SsbTest.loaded();
        Fixture copy = new Fixture(name);
        SSB_TABLES.forEach((table, properties) ->
                copy.hive("CREATE TABLE %1$s %2$s AS SELECT * FROM ssb.%1$s".formatted(table, properties)));
        return copy;
    }

    @Test
    void theBenchmarksQueriesAloneGiveModelsThatAnswerThem() throws IOException {
        Fixture ssb = copyOfSsb("recommended");
        List<Path> files = ssb.recommend(NamedSql.resource(Ssb.class, "queries.sql"));
        assertThat(ssb.json("models")).isEmpty();
        assertThat(Files.readString(Iterables.getOnlyElement(files)))
                .contains("column: lo_ordermonth", "format: yyyyMM", "condition: lo_custkey = c_custkey");
        ssb.applyAndBuild(files);
        for (NamedSql query : Ssb.queries()) {
            ssb.assertCube(query.sql());
            ssb.assertCube(
                    SsbConstants.redraw(query.sql(), new Random(query.name().hashCode())));
        }

        ssb.run("drop", "lineorder");
        String dashboard = NamedSql.resource(Benchmark.class, "dashboard.sql");
        ssb.applyAndBuild(ssb.recommend(dashboard));
        assertThat(NamedSql.parse(dashboard)).hasSize(24).allSatisfy(query -> {
            if (query.sql().contains("approx_")) {
                assertThat(ssb.required(Mode.ADD_ON, query.sql())).hasSize(5);
                assertThat(ssb.explain(Mode.ADD_ON, query.sql())).contains("cube=lineorder_distinct");
            } else {
                ssb.assertCube(query.sql());
            }
        });
    }

    @Test
    void aMixedWorkloadGivesSeveralModelsAndAReasonForEachMiss() {
        Fixture shop = new Fixture("workload").shop();
        shop.hive(
                "CREATE TABLE visits AS SELECT CAST(orderdate AS timestamp) + orderkey * INTERVAL '1' SECOND at, clerk FROM tpch.tiny.orders");
        List<String> served = List.of(
                "SELECT region, sum(qty * price) FROM sales s LEFT JOIN store t ON s.store_id = t.store_id WHERE channel <> 'a;b' GROUP BY 1",
                "SELECT count(*) FROM store",
                "SELECT date_trunc('month', at), count(DISTINCT clerk) FROM visits GROUP BY 1");
        String workload = "\uFEFF-- Daily; weekly\r\n" + String.join(";\r\n\r\n", served) + """
            ;
            SELECT * FROM sales;;
            SELECT channel, max_by(cust, qty) FROM sales GROUP BY 1;
            SELECT count(*) FROM sales a JOIN sales b ON a.channel = b.channel;
            SELECT sum(nothing) FROM sales;
            DROP TABLE sales""";
        shop.run("drop", "shop");
        String output =
                shop.run("recommend", "--queries", shop.file(workload), "--schema", shop.name, "--out", shop.file(""));
        assertThat(output)
                .contains(
                        "Expected coverage: 3 of 8 queries",
                        "line 7: it aggregates no table",
                        "line 8: no cube can hold max_by",
                        "line 9: it joins workload.sales to workload.sales on no unique key",
                        "line 10: Column 'nothing' cannot be resolved",
                        "line 11: it aggregates no table");
        List<Path> files = shop.recommend(workload);
        assertThat(files).hasSize(3);
        shop.applyAndBuild(files);
        served.forEach(shop::assertCube);
        assertThat(shop.json("cuboids", "visits_distinct"))
                .extracting(cuboid -> cuboid.get("rows"))
                .containsExactly(80);
    }

    @Test
    void aBudgetKeepsTheCuboidsThatSaveMostForTheirSize() {
        Fixture orders = new Fixture("budgeted");
        orders.hive("CREATE TABLE orders AS TABLE tpch.tiny.orders");
        String small = "SELECT orderstatus, sum(totalprice) FROM orders GROUP BY 1";
        String file = orders.file(small + "; SELECT custkey, orderdate, sum(totalprice) FROM orders GROUP BY 1, 2");
        String out = orders.file("my own model");
        Product.Outcome outcome = orders.attempt(
                "recommend", "--queries", file, "--schema", orders.name, "--out", out, "--budget", "20kb");
        assertThat(outcome.output()).contains("1 of 2 queries", "does not fit in the budget");
        assertThat(Path.of(out + ".1.bak")).hasContent("my own model");
        orders.applyAndBuild(List.of(Path.of(out)));
        orders.assertCube(small);
        assertThat(orders.attempt("recommend", "--queries", file, "--out", out, "--budget", "much")
                        .status())
                .isEqualTo(2);
    }

    @Test
    void theLogAddsWhatMissedAndDropsWhatWasNotUsed() {
        Fixture shop = new Fixture("from_log").shop();
        assertThat(shop.attempt("recommend", "--out", shop.file("")).err()).contains("The query log has no query");
        shop.run("build", "shop");
        String hit = "SELECT channel, sum(qty) FROM sales GROUP BY 1";
        String miss =
                "SELECT cust, tier, max(price) FROM sales JOIN store ON sales.store_id = store.store_id WHERE cust <> 'secret' GROUP BY 1, 2";
        List.of(hit, miss).forEach(sql -> shop.kylin(Mode.ADD_ON, sql));
        Fixture.eventually(
                "both are logged",
                () -> shop.kylin(Mode.ADD_ON, "SELECT * FROM kylin_system.queries WHERE fact = 'from_log.sales'")
                                .size()
                        == 2);

        String out = shop.file("");
        assertThat(shop.run("recommend", "--out", out))
                .contains("2 of 2 queries", "It drops the unused cuboid [dt, channel, region, tier] of cube shop");
        assertThat(shop.json("cuboids", "shop")).hasSize(15);
        shop.applyAndBuild(List.of(Path.of(out)));
        assertThat(shop.json("cuboids", "shop"))
                .extracting(cuboid -> cuboid.get("dimensions"))
                .containsExactlyInAnyOrder("channel", "cust, tier");
        List.of(hit, miss).forEach(shop::assertCube);
        assertThat(Path.of(out)).hasContent(shop.run("export", "shop"));
    }

    @Test
    void tablesAreListedAndDescribed() {
        Fixture shop = new Fixture("described").shop();
        shop.hive("CREATE VIEW web AS SELECT qty, ARRAY[cust] custs FROM sales WHERE channel = 'web'");
        assertThat(shop.json("tables", "DESCRIBED"))
                .map(table -> table.get("name") + " " + table.get("kind") + " " + table.get("rows"))
                .containsExactly(
                        "sales table 8",
                        "store table " + shop.hive("TABLE store").size(),
                        "web view null");
        for (Map<String, Object> column : shop.json("describe", "described.sales")) {
            List<Object> exact = shop.hive(
                            "SELECT CAST(count(DISTINCT %1$s) AS integer), count_if(%1$s IS NULL) / 8e0 FROM sales"
                                    .formatted(column.get("name")))
                    .getFirst();
            assertThat(List.of(column.get("distinct"), column.get("null_share")))
                    .isEqualTo(exact);
            assertThat(column)
                    .containsEntry("rows", 8)
                    .containsEntry("partition_key", column.get("name").equals("dt"));
        }
        assertThat(shop.json("describe", "described.web")).hasSize(2);
        assertThat(shop.attempt("describe", "described.nothing").status()).isEqualTo(2);
    }

    @Test
    void aCheckEstimatesCuboidsAndFindsHierarchies() {
        Fixture ssb = SsbTest.loaded();
        List<Map<String, Object>> findings = ssb.json("check", "ssb");
        assertThat(findings)
                .filteredOn(finding -> finding.get("kind").equals("cuboid"))
                .map(cuboid -> cuboid.get("message") + " " + cuboid.get("rows"))
                .containsExactlyElementsOf(Lists.transform(
                        ssb.json("cuboids", "ssb"), cuboid -> cuboid.get("dimensions") + " " + cuboid.get("rows")));
        assertThat(findings.toString())
                .contains(
                        "hierarchies: [[c_region, c_nation, c_city], [s_region, s_nation, s_city], [p_mfgr, p_category, p_brand], [d_year, d_yearmonthnum]]",
                        "joints: [[d_yearmonthnum, d_yearmonth]]",
                        "No cuboid has the partition column lo_ordermonth");
    }

    @Test
    void aCheckFindsWhatWouldGoWrong() {
        Fixture orders = new Fixture("checked");
        orders.hive("CREATE TABLE orders AS TABLE tpch.tiny.orders");
        orders.hive(
                "CREATE TABLE customer AS SELECT * FROM tpch.tiny.customer WHERE custkey > 150 UNION ALL SELECT * FROM tpch.tiny.customer WHERE custkey = 999");
        orders.run("settings", "max_lookup_rows=1000");
        Product.Outcome outcome = orders.attempt("check", orders.file("""
            model: m
            fact: $.orders
            joins: [{table: $.customer, condition: orders.custkey = customer.custkey}]
            partition: {column: orderdate}
            cubes: [{name: c, dimensions: [orderkey, mktsegment]}]"""));
        assertThat(outcome.status()).isEqualTo(1);
        assertThat(outcome.out())
                .contains(
                        "duplicate key: 2 rows have custkey = 999",
                        "are orphans",
                        "is large, with 1,351 rows",
                        "orderkey has a very high cardinality",
                        "Hive is not partitioned by the partition column orderdate",
                        "No cuboid has the partition column",
                        "3 cuboids of about");
        assertThat(orders.json("models")).isEmpty();
    }
}

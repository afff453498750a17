package io.trinokylin.testing;

import static java.util.stream.Collectors.toMap;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.withinPercentage;

import io.trinokylin.builder.demo.NamedSql;
import io.trinokylin.testing.Fixture.Mode;
import io.trinokylin.testing.benchmark.SsbConstants;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

/** The SQL that BI tools write, on the cube of dashboard.yaml. */
class BiSqlTest {
    private static final String BY_REGION = "FROM lineorder JOIN customer ON lo_custkey = c_custkey ";
    private static Fixture bi;

    @BeforeAll
    static void build() {
        SsbTest.loaded();
        bi = new Fixture("bi");
        for (String table : List.of("lineorder", "customer", "supplier", "dates", "part")) {
            bi.hive("CREATE TABLE %1$s AS TABLE ssb.%1$s".formatted(table));
        }
        bi.apply(NamedSql.resource(SsbConstants.class, "dashboard.yaml").replace("ssb.", "$."));
        bi.run("build", "dashboard", "--segment-size", "year", "--parallel", "2");
    }

    static List<NamedSql> dashboard() {
        List<NamedSql> queries = NamedSql.parse(NamedSql.resource(SsbConstants.class, "dashboard.sql"));
        assertThat(queries).hasSize(24);
        return queries;
    }

    @ParameterizedTest
    @MethodSource("dashboard")
    void theCubeAnswersTheDashboard(NamedSql query) {
        List<List<Object>> expected = bi.hive(query.sql());
        if (!query.name().startsWith("approx_")) {
            bi.assertCube(query.sql(), expected);
            Fixture.assertSameRows(query.sql(), bi.kylin(Mode.STOCK, query.sql()), expected);
            return;
        }
        for (List<List<Object>> rows :
                List.of(bi.required(Mode.ADD_ON, query.sql()), bi.kylin(Mode.STOCK, query.sql()))) {
            Map<Object, Object> estimates = rows.stream().collect(toMap(List::getFirst, List::getLast));
            assertThat(estimates).hasSameSizeAs(expected);
            // Both sides are estimates. MeasuresTest holds the cube's to the exact values.
            expected.forEach(row -> assertThat((long) estimates.get(row.getFirst()))
                    .isCloseTo((long) row.getLast(), withinPercentage(10)));
        }
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "SELECT c_region, s_region, grouping(s_region), count(*), count(DISTINCT lo_custkey) " + BY_REGION
                        + "JOIN supplier ON lo_suppkey = s_suppkey GROUP BY CUBE (c_region, s_region)",
                "SELECT lo_shipmode, count(lo_shipmode), max(lo_shipmode) FROM lineorder GROUP BY GROUPING SETS ((lo_shipmode), (), (lo_shipmode))",
                "SELECT lo_shipmode, sum(lo_revenue) FILTER (WHERE lo_shipmode = 'AIR'), count(*) FROM lineorder WHERE lo_shipmode = 'none' GROUP BY ROLLUP (lo_shipmode)",
                "SELECT lo_ordermonth, count(*) FROM lineorder WHERE EXISTS (SELECT 1 FROM supplier WHERE s_suppkey = lo_suppkey AND s_nation = 'PERU') GROUP BY 1",
                "SELECT count(*) FROM lineorder WHERE lo_suppkey IN (SELECT s_suppkey FROM supplier WHERE s_region = 'ASIA') AND lo_custkey IN (SELECT c_custkey FROM customer WHERE c_region <> 'ASIA')",
                "SELECT c_nation, sum(lo_revenue) " + BY_REGION
                        + "WHERE c_nation IN (SELECT name FROM tpch.tiny.nation WHERE regionkey = 2) GROUP BY 1",
                "SELECT n.regionkey, count(*), avg(lo_quantity), min(lo_revenue), max(n.name), count(DISTINCT c_nation) "
                        + BY_REGION + "JOIN tpch.tiny.nation n ON n.name <= c_nation GROUP BY 1",
                "SELECT v.mode, count(*), sum(lo_revenue) FROM lineorder LEFT JOIN (VALUES ('AIR', 'a'), ('AIR', 'b'), ('RAIL', 'a')) v(ship, mode) ON ship = lo_shipmode GROUP BY 1",
                "SELECT count(*), sum(lo_revenue), avg(lo_quantity) FROM lineorder JOIN (VALUES 'none', 'nor') v(ship) ON ship = lo_shipmode",
                "SELECT lo_ordermonth, c_nation, sum(lo_revenue) " + BY_REGION
                        + "JOIN (SELECT c_nation top, sum(lo_revenue) r " + BY_REGION
                        + "GROUP BY 1 ORDER BY r DESC LIMIT 3) s ON c_nation = top GROUP BY 1, 2",
                "SELECT sum(CAST(lo_revenue AS double)) FROM lineorder HAVING count(1) > 0",
                "SELECT d_year, count(*) FROM dates, lineorder WHERE d_datekey = lo_orderdate AND d_date < current_date - INTERVAL '30' YEAR GROUP BY 1",
                "EXECUTE IMMEDIATE 'SELECT if(lo_shipmode = ?, 1, 0), count(*) FROM lineorder WHERE lo_ordermonth > ? GROUP BY 1' USING 'AIR', 199506",
            })
    void theCubeAnswersOtherShapes(String sql) {
        bi.assertCube(sql);
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "SELECT count(*) FROM lineorder WHERE lo_suppkey NOT IN (SELECT s_suppkey FROM supplier WHERE s_region = 'ASIA')",
                "SELECT count(*) FROM (SELECT DISTINCT lo_shipmode, lo_orderpriority FROM lineorder)",
                "SELECT count(*) FROM supplier WHERE s_suppkey IN (SELECT lo_suppkey FROM lineorder)",
                "SELECT count(*) FROM lineorder WHERE lo_suppkey IN (SELECT s_suppkey / 2 FROM supplier)",
                "SELECT ship, count(*) FROM (VALUES 'AIR', 'none') v(ship) LEFT JOIN lineorder ON ship = lo_shipmode GROUP BY 1",
                "SELECT n, count(*) FROM lineorder, (VALUES 1, 2) v(n) WHERE lo_shipmode = 'none' GROUP BY 1",
                "SELECT sum(n * lo_revenue), sum(n) FROM lineorder JOIN (VALUES ('AIR', 2), ('RAIL', 3)) v(ship, n) ON ship = lo_shipmode",
                "SELECT name, (SELECT count(*) " + BY_REGION + "WHERE c_nation = n.name) FROM tpch.tiny.nation n",
            })
    void lookalikesKeepTheirRows(String sql) {
        bi.assertRight(sql);
    }

    @Test
    void whatIsNotBuiltIsReadFromHive() {
        Fixture mixed = new Fixture("mixed");
        mixed.hive("""
                CREATE TABLE sales WITH (partitioned_by = ARRAY['dt']) AS
                SELECT CAST(shipmode AS varchar) mode, CAST(extendedprice AS decimal(9, 2)) price, CAST(tax AS real) tax, linenumber line, partkey part,
                    'user ' || CAST(suppkey AS varchar) buyer, nullif(DATE '2024-01-01' + orderkey % 6 * INTERVAL '1' DAY, DATE '2024-01-06') dt
                FROM tpch.tiny.lineitem""");
        mixed.apply("""
                model: m
                fact: $.sales
                partition: {column: dt}
                cubes:
                - name: c
                  dimensions: [mode]
                  measures: {a: avg(price), b: avg(tax), c: avg(line), d: max(price), e: count(DISTINCT part), f: approx_distinct(buyer), g: approx_percentile(part)}""");
        Runnable check = () -> {
            for (String sql : List.of(
                    "SELECT mode, count(*), sum(price), avg(price), avg(tax), sum(tax), avg(line), max(price) FROM sales GROUP BY 1",
                    "SELECT count(DISTINCT mode), count(*) FILTER (WHERE mode = 'AIR'), avg(price) FILTER (WHERE mode = 'none') FROM sales",
                    "SELECT mode, count(DISTINCT part), count(DISTINCT part) FILTER (WHERE mode < 'MAIL'), approx_percentile(part, 1), sum(line) FROM sales GROUP BY ROLLUP (mode)",
                    "SELECT n, sum(line), count(DISTINCT part) FROM sales JOIN (VALUES ('AIR', 1), ('RAIL', 1), ('AIR', 2)) v(m, n) ON m = mode GROUP BY 1")) {
                mixed.assertRight(sql);
                assertThat(mixed.explain(Mode.ADD_ON, sql))
                        .as(sql)
                        .contains("cube=c")
                        .containsPattern("table = kylin:mixed:sales");
            }
            String buyers = "SELECT approx_distinct(buyer) FROM sales";
            assertThat(mixed.explain(Mode.ADD_ON, buyers)).contains("cube=c");
            assertThat((long) mixed.kylin(Mode.ADD_ON, buyers).getFirst().getFirst())
                    .isCloseTo(100L, withinPercentage(3));
            mixed.assertHive("SELECT count(*) FROM sales", "sync c");
        };
        mixed.run("build", "c", "--from", "2024-01-01", "--to", "2024-01-03");
        check.run();
        mixed.run("build", "c", "--segment-size", "day");
        mixed.assertCube("SELECT count(*) FROM sales");
        mixed.hive(
                "INSERT INTO sales SELECT mode, price, tax, line, part + 5000, buyer, dt FROM sales WHERE dt = DATE '2024-01-02' AND line = 1");
        check.run();
        mixed.run("sync", "c");
        mixed.hive("DELETE FROM sales WHERE dt = DATE '2024-01-01'");
        mixed.hive("INSERT INTO sales (mode, dt) VALUES ('new', NULL)");
        check.run();
    }
}

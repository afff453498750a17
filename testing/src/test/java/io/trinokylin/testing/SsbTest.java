package io.trinokylin.testing;

import static org.assertj.core.api.Assertions.assertThat;

import io.trinokylin.builder.Progress;
import io.trinokylin.builder.demo.NamedSql;
import io.trinokylin.builder.demo.Ssb;
import io.trinokylin.testing.Fixture.Mode;
import io.trinokylin.testing.benchmark.SsbConstants;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.function.Function;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

class SsbTest {
    private static Fixture ssb;

    @BeforeAll
    static void build() {
        ssb = loaded();
    }

    /** Returns the benchmark's tables at the smallest scale, with its cube built. */
    static synchronized Fixture loaded() {
        if (ssb == null) {
            Fixture fixture = Fixture.existing("ssb");
            try {
                Ssb.load(Servers.ADD_ON.endpoint("hive"), "tiny", Progress.SILENT);
            } catch (SQLException e) {
                throw new IllegalStateException(e);
            }
            fixture.apply(Ssb.model());
            fixture.run("build", "ssb");
            ssb = fixture;
        }
        return ssb;
    }

    static List<NamedSql> queries() {
        assertThat(Ssb.queries()).hasSize(13);
        return Ssb.queries();
    }

    @ParameterizedTest
    @MethodSource("queries")
    void answersWithAnyConstantsAndJoinOrder(NamedSql query) {
        ssb.assertCube(query.sql());
        Random random = new Random(query.name().hashCode());
        Matcher from = Pattern.compile("FROM (.*) WHERE").matcher(SsbConstants.redraw(query.sql(), random));
        ssb.assertCube(from.replaceFirst(match -> {
            List<String> tables = new ArrayList<>(List.of(match.group(1).split(", ")));
            Collections.shuffle(tables, random);
            return "FROM " + String.join(", ", tables) + " WHERE";
        }));
    }

    @ParameterizedTest
    @MethodSource("queries")
    void withoutTheAddOnReadsHiveOrAnswersOverTheView(NamedSql query) {
        List<List<Object>> expected = ssb.hive(query.sql());
        Fixture.assertSameRows(query.sql(), ssb.kylin(Mode.STOCK, query.sql()), expected);
        String overView = query.sql()
                .replaceFirst("FROM .* WHERE", "FROM kylin_models.\"ssb.ssb\" WHERE")
                .replaceAll("lo_\\w+ = \\w+key AND ", "");
        ssb.assertCube(Mode.ADD_ON, overView, expected);
        String overColumns = overView.replace("lo_extendedprice * lo_discount", "discounted")
                .replace("lo_revenue - lo_supplycost", "profit");
        ssb.assertCube(Mode.STOCK, overColumns, expected);
    }

    @Test
    void starJoinsOverBareColumnsNeedNoAddOn() {
        ssb.assertCubeInBothModes(
                "SELECT d_year, count(*) FROM lineorder JOIN dates ON lo_orderdate = d_datekey GROUP BY 1");
        ssb.assertCubeInBothModes("""
                SELECT c_nation, s_region, count(*) FROM supplier, lineorder, customer, dates
                WHERE lo_custkey = c_custkey AND s_suppkey = lo_suppkey AND lo_orderdate = d_datekey AND c_region = 'ASIA' AND d_year > 1993 GROUP BY 1, 2""");
        ssb.assertCubeInBothModes(
                "SELECT lo_discount, sum(lo_discount * lo_extendedprice) FROM lineorder WHERE lo_quantity < 10 GROUP BY 1 ORDER BY 2 DESC LIMIT 3");
    }

    @Test
    void joinsMayBeLeftOutOrMadeOuter() {
        ssb.assertCubeInBothModes("SELECT count(*), sum(lo_revenue) FROM lineorder");
        ssb.assertCubeInBothModes(
                "SELECT p_mfgr, count(*) FROM lineorder LEFT JOIN part ON lo_partkey = p_partkey GROUP BY 1");
        ssb.assertCubeInBothModes(
                "SELECT p_mfgr, count(*) FROM part RIGHT JOIN lineorder ON lo_partkey = p_partkey GROUP BY 1");
        ssb.assertHive(
                "SELECT p_mfgr, count(*) FROM part LEFT JOIN lineorder ON lo_partkey = p_partkey GROUP BY 1",
                "lacks the dimension lo_partkey");
        ssb.assertHive(
                "SELECT p_mfgr, count(*) FROM lineorder JOIN part ON lo_suppkey = p_partkey GROUP BY 1",
                "lacks the dimension lo_suppkey");
    }

    @Test
    void explainShowsTheCheapestCuboid() {
        assertThat(
                        ssb.explain(
                                Mode.ADD_ON,
                                "SELECT c_nation, count(*) FROM lineorder JOIN customer ON lo_custkey = c_custkey GROUP BY 1 ORDER BY 2 LIMIT 3"))
                .contains(
                        "cube=ssb cuboid=[c_region, s_region, c_nation, s_nation, d_year] segments=[1992-01-01, 1998-09-01)")
                .doesNotContain("Fragment 1");
        assertThat(ssb.explain(
                        Mode.STOCK, "SELECT lo_discount, count(*) c FROM lineorder GROUP BY 1 ORDER BY c LIMIT 3"))
                .contains(" top=3");
        assertThat(ssb.query(Mode.ADD_ON, "kylin", "off", "EXPLAIN SELECT count(*) FROM lineorder")
                        .toString())
                .doesNotContain("cube=");
    }

    @Test
    void saysWhatIsMissing() {
        ssb.assertHive("SELECT lo_shipmode, count(*) FROM lineorder GROUP BY 1", "lacks the dimension lo_shipmode");
        ssb.assertHive("SELECT sum(lo_tax) FROM lineorder", "no measure that gives sum(lo_tax)");
        ssb.assertHive(
                "SELECT lo_discount, c_city, count(*) FROM lineorder JOIN customer ON lo_custkey = c_custkey GROUP BY 1, 2",
                "no cuboid has all of [lo_discount, c_city]");
        ssb.assertHive(
                "SELECT lo_revenue FROM lineorder WHERE lo_quantity = 3 AND lo_discount = 2", "does not aggregate it");
    }

    @Test
    void aQueryThatNoCubeAnswersKeepsHivesPlan() {
        String sql =
                "SELECT c_mktsegment, sum(lo_tax) FROM lineorder JOIN customer ON lo_custkey = c_custkey WHERE lo_quantity < 5 GROUP BY 1";
        Function<String, List<String>> shape = plan -> plan.replace("hive:", "kylin:")
                .replaceAll("(df)?_\\d+|\\d+ -> |Estimates.*", "")
                .lines()
                .sorted()
                .toList();
        assertThat(shape.apply(ssb.explain(Mode.ADD_ON, sql)))
                .isEqualTo(shape.apply(ssb.on("hive").explain(Mode.ADD_ON, sql)))
                .isEqualTo(shape.apply(ssb.on("hive").explain(Mode.STOCK, sql)));
    }

    @Test
    void littleMemoryAndManySplitsChangeNoRow() {
        Fixture cramped = new Fixture("ssb_cramped").on("cramped");
        cramped.hive("CREATE TABLE sales AS SELECT * FROM ssb.lineorder");
        cramped.apply("""
                model: m
                fact: $.sales
                cubes: [{name: c, dimensions: [lo_orderkey, lo_shipmode, lo_tax], measures: {r: avg(lo_revenue)}}]""");
        List<Map<String, Object>> steps = cramped.json(
                "jobs", cramped.json("build", "c").getFirst().get("id").toString());
        assertThat(steps).extracting(step -> step.get("name")).contains("Merge the writers' files");
        cramped.assertCubeInBothModes("SELECT lo_orderkey, lo_shipmode, lo_tax, count(*) FROM sales GROUP BY 1, 2, 3");
        cramped.assertCubeInBothModes("SELECT lo_shipmode, lo_tax, avg(lo_revenue) FROM sales GROUP BY 1, 2");
        cramped.assertCubeInBothModes(
                "SELECT lo_orderkey, sum(lo_revenue) FROM sales WHERE lo_orderkey > 50000 GROUP BY 1 ORDER BY 2 DESC, 1 LIMIT 7");
    }
}

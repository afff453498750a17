package io.trinokylin.planner;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import io.trino.Session;
import io.trino.execution.querystats.PlanOptimizersStatsCollector;
import io.trino.execution.warnings.WarningCollector;
import io.trino.metadata.InternalFunctionBundle;
import io.trino.sql.planner.LogicalPlanner;
import io.trino.sql.planner.Plan;
import io.trino.sql.planner.PlanFragmenter;
import io.trino.sql.planner.optimizations.PlanNodeSearcher;
import io.trino.sql.planner.optimizations.PlanOptimizer;
import io.trino.sql.planner.plan.PlanNode;
import io.trino.sql.planner.plan.TableScanNode;
import io.trino.testing.PlanTester;
import io.trino.testing.TestingSession;
import io.trinokylin.offer.Offer;
import io.trinokylin.offer.Protocol;
import io.trinokylin.offer.Reply;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.BiFunction;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Each rewrite of the add-on, on plans that Trino validates. A plan is described by its scans. */
class OfferingOptimizerTest {
    private static final ScriptedConnector CONNECTOR = new ScriptedConnector(Protocol.VERSION);
    private static final PlanTester TRINO = PlanTester.create(
            TestingSession.testSessionBuilder().setCatalog("c").setSchema("s").build());
    private static final Reply ANSWER = new Reply.Answer(false, List.of(), List.of());
    private static final Reply NO = new Reply.Refusal(false, "no");

    static {
        TRINO.addFunctions(InternalFunctionBundle.builder()
                .functions(StubFunctions.class)
                .functions(StubFunctions.Sketch.class)
                .functions(StubFunctions.Merge.class)
                .build());
        TRINO.createCatalog("c", CONNECTOR, Map.of());
        TRINO.createCatalog("older", new ScriptedConnector(Protocol.VERSION - 1), Map.of());
    }

    private static PlanNode plan(String sql, BiFunction<Offer, String, Reply> replies) {
        CONNECTOR.replies = replies;
        CONNECTOR.declined.clear();
        PlanOptimizer optimizer = new OfferingOptimizer(
                TRINO.getPlannerContext(),
                TRINO.getDefaultSession().getSessionPropertyManager(),
                TRINO.getPlanOptimizers(true));
        return TRINO.inTransaction(session -> TRINO.createPlan(
                        session,
                        sql,
                        List.of(optimizer),
                        LogicalPlanner.Stage.OPTIMIZED_AND_VALIDATED,
                        WarningCollector.NOOP,
                        PlanOptimizersStatsCollector.createPlanOptimizersStatsCollector()))
                .getRoot();
    }

    private static String scans(String sql, BiFunction<Offer, String, Reply> replies) {
        return PlanNodeSearcher.searchFrom(plan(sql, replies))
                .whereIsInstanceOfAny(TableScanNode.class)
                .findAll()
                .stream()
                .map(scan -> (ScriptedConnector.Table)
                        ((TableScanNode) scan).getTable().connectorHandle())
                .map(table -> (table.name() + " " + table.role()).strip())
                .sorted()
                .collect(joining("; "));
    }

    private static Reply onlyGroups(Offer offer, String tables) {
        return offer instanceof Offer.Groups && tables.contains("fact") ? ANSWER : NO;
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '"', textBlock = """
            SELECT g, sum(v + 1) FROM fact WHERE k > 2 AND g LIKE 'a%' GROUP BY 1                      | fact [sum] by 1
            SELECT g, g, count(*) FILTER (WHERE k = 1) FROM (SELECT g, g h, k FROM fact) GROUP BY g, h | fact [count] by 1
            SELECT CASE k WHEN 1 THEN 'a' END, nullif(k + 1, 2), sum(if(k BETWEEN v AND 9, v)) FROM fact GROUP BY 1, 2 | fact [sum] by 2
            SELECT name, sum(v) FROM fact JOIN lookup ON k = id GROUP BY 1                             | fact+lookup [sum] by 1
            SELECT name, sum(v) FROM fact LEFT JOIN lookup ON k = id GROUP BY 1                        | fact+lookup [sum] by 1
            SELECT name, sum(v) FROM lookup RIGHT JOIN fact ON k = id GROUP BY 1                       | fact+lookup [sum] by 1
            SELECT sum(v) FROM fact WHERE k IN (SELECT id FROM lookup WHERE name = 'a')                | fact+lookup [sum] by 0
            SELECT g, sum(v) FROM fact GROUP BY ROLLUP (g)                                             | fact [sum] by 0; fact [sum] by 1
            SELECT w, sum(v), count(*), max(v) FROM fact JOIN other ON k = oid WHERE v > 0 GROUP BY 1  | fact [sum, count, max] by 1; other
            SELECT w, avg(v), sum(r) FROM fact LEFT JOIN other ON k = oid GROUP BY 1                   | fact [count, sum, sum] by 1; other
            SELECT name, min(w), count(DISTINCT g) FROM fact LEFT JOIN lookup ON k = id JOIN other ON v = oid GROUP BY 1 | fact+lookup [count, $sketch] by 2; other
            SELECT sum(v) FROM fact JOIN (VALUES 1, 2) t(x) ON k > x                                   | fact [sum] by 1
            SELECT k % 2, sum(v) FROM fact LEFT JOIN other ON length(g) + k = oid GROUP BY 1          | fact [sum] by 2; other
            SELECT min(v, 2) FROM fact JOIN other ON k = oid                                           | fact; other
            SELECT approx_percentile(v, 2, 0.5) FROM fact JOIN other ON k = oid                        | fact; other
            SELECT approx_percentile(v, d) FROM fact JOIN other ON k = oid                             | fact; other
            SELECT approx_percentile(v, 1.5e0) FROM fact JOIN other ON k = oid                         | fact; other
            SELECT avg(v * INTERVAL '1' DAY) FROM fact JOIN other ON k = oid                           | fact; other
            SELECT w, sum(v) FROM fact JOIN other ON k = oid GROUP BY ROLLUP (w)                       | fact [sum] by 1; other
            SELECT avg(r), count_if(v > 0), bool_or(v > 0) FROM fact JOIN other ON k = oid             | fact [count, sum, count, bool_or] by 1; other
            SELECT approx_distinct(g, 0.1), count(DISTINCT v), approx_percentile(v, 0.5), avg(p) FROM fact JOIN other ON k = oid | fact [$sketch, $sketch, $sketch, count, sum] by 1; other
            SELECT sum(v * w), sum(w * d), sum(p * CAST(w AS decimal(9, 1))) FROM fact JOIN other ON k = oid | fact [sum, sum, sum] by 1; other
            SELECT sum(w), count(w), max(w), sum(v + w), sum(w * 1.5) FROM fact JOIN other ON k = oid  | fact [count] by 2; other
            SELECT sum(if(w > 1, v, w)), count(*) FILTER (WHERE w > 0 AND v > 0) FROM fact JOIN other ON k = oid | fact [sum, count, count] by 1; other
            SELECT sum(v), count(DISTINCT w), count(DISTINCT CAST(w AS varchar)) FROM fact JOIN other ON k = oid | fact [sum] by 1; other
            SELECT count(DISTINCT if(w > 1, g)) FROM fact JOIN other ON k = oid                        | fact [$sketch] by 1; other
            SELECT stddev(v), approx_percentile(v, ARRAY[0.1, 0.9]) FROM fact JOIN other ON k = oid    | fact [$sketch, $sketch] by 1; other
            SELECT stddev(w) FROM fact JOIN other ON k = oid                                           | fact; other
            SELECT sum(w * INTERVAL '1' DAY) FROM fact JOIN other ON k = oid                           | fact; other
            SELECT sum(v) FROM fact JOIN other ON d > oid                                              | fact [sum] by 1; other
            SELECT sum(v) FROM fact JOIN other ON 1 / (d * w) > oid                                    | fact; other
            SELECT sum(v) FROM fact, other                                                             | fact [sum] by 1; other
            SELECT w, count(*), sum(v), sum(coalesce(v, 1)), count(DISTINCT g) FROM other LEFT JOIN fact ON k = oid AND v > 0 GROUP BY 1 | fact [count, sum, sum, $sketch] by 1; other
            SELECT count(DISTINCT coalesce(v, 0)), count_if(v IS NULL), count_if(v > 0) FROM other LEFT JOIN fact ON k = oid | fact [count, count, count] by 2; other
            SELECT sum(one) FROM other LEFT JOIN (SELECT k, 1 one FROM fact) ON k = oid                | fact [sum] by 1; other
            SELECT coalesce(k, oid), sum(v) FROM fact FULL JOIN other ON k = oid GROUP BY 1            | fact [sum] by 1; other
            SELECT sum(v) FROM fact WHERE NOT EXISTS (SELECT 1 FROM other WHERE oid = k)               | fact [sum] by 1; other
            SELECT sum(v) FROM fact WHERE NOT EXISTS (SELECT 1 FROM other WHERE oid > k)               | fact [sum] by 1; other
            SELECT sum(v) FROM fact WHERE k NOT IN (SELECT oid FROM other) AND v > 0                   | fact [sum] by 1; other
            SELECT w FROM other WHERE oid NOT IN (SELECT k FROM fact)                                  | fact [] by 1; other
            SELECT x, sum(v) FROM fact, UNNEST(split(g, ',')) t(x) WHERE x > 'a' GROUP BY 1            | fact [sum] by 1
            SELECT c, sum(v) FROM fact LEFT JOIN (SELECT id, 1 c FROM lookup) ON k = id GROUP BY 1     | fact+lookup [sum] by 1
            SELECT n, sum(v) FROM fact LEFT JOIN (SELECT a.id, b.name n FROM lookup a JOIN lookup b ON a.name = b.name) ON k = id GROUP BY 1 | fact+lookup+lookup [sum] by 1
            SELECT n, sum(v) FROM fact LEFT JOIN (SELECT a.id, b.name n FROM lookup a LEFT JOIN lookup b ON a.name = b.name WHERE b.id IS NULL) ON k = id GROUP BY 1 | fact+lookup+lookup [sum] by 1
            SELECT k, avg(v) FROM (SELECT k, v FROM fact UNION ALL SELECT oid, w FROM other) WHERE k > 0 GROUP BY 1 | fact [count, sum] by 1; other
            SELECT count(*), count(DISTINCT g) FROM (SELECT g FROM fact UNION ALL SELECT name FROM lookup) | fact [count, $sketch] by 0; lookup; lookup dictionary
            SELECT sum(v) FROM (SELECT k, v FROM fact UNION ALL TABLE other) u JOIN other ON k = oid   | fact [sum] by 1; other; other
            SELECT sum(10 / v) FROM (SELECT k, v FROM fact UNION ALL TABLE other) u JOIN other ON k = oid | fact; other; other
            SELECT k, count(1), count(v) FROM (SELECT k, v, max(d) FROM fact GROUP BY 1, 2) WHERE k > 0 GROUP BY 1 | fact [count, count, count] by 1
            SELECT count(*) FILTER (WHERE v > 0), count(DISTINCT v) FROM (SELECT v, max(d) FROM fact GROUP BY 1) | fact [count, count, count] by 0
            SELECT count(*) FILTER (WHERE 1 / d > 0) FROM (SELECT d, max(v) FROM fact GROUP BY 1)      | fact [max] by 1
            SELECT count(*) FROM (SELECT v, max(d) m FROM fact GROUP BY 1) WHERE m > 0                 | fact [max] by 1
            SELECT count(NULL), count(DISTINCT 1) FROM (SELECT v, max(d) FROM fact GROUP BY 1)         | fact [max] by 1
            SELECT max(v) FROM (SELECT v, max(d) FROM fact GROUP BY 1)                                 | fact [max] by 1
            SELECT (SELECT sum(v) FROM fact WHERE k < oid) FROM other                                  | fact [sum] by 1; other
            SELECT sum(v) FROM (SELECT DISTINCT v FROM fact WHERE k IN (1, 2) LIMIT 3)                 | fact [] by 1
            SELECT k % 2, count(*) FROM (SELECT k, v, max(d) m FROM fact GROUP BY 1, 2) WHERE m > 0 GROUP BY 1 | fact [max] by 2
            SELECT sum(v) FROM older.s.fact                                                            | fact
            """)
    void aggregationsAreOfferedWholeOrBelowJoins(String sql, String expected) {
        assertThat(scans(sql, OfferingOptimizerTest::onlyGroups)).isEqualTo(expected);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            SELECT sum(v) FROM fact WHERE rand() < 0.5                                  | not deterministic
            SELECT sum(try(1 / v)) FROM fact                                            | lambda or TRY
            SELECT array_agg(v ORDER BY k) FROM fact                                    | ORDER BY
            SELECT corr(v, id) FROM fact FULL JOIN lookup ON k = id                     | FULL JOIN, and its corr cannot be computed in two stages
            SELECT corr(v, k) FROM (TABLE fact UNION ALL TABLE fact)                    | UNION, and its corr
            SELECT sum(v) FROM (TABLE fact LIMIT 5)                                     | LIMIT
            SELECT sum(n) FROM (SELECT rank() OVER (ORDER BY v) n FROM fact)            | window function
            SELECT stddev(n) FROM (SELECT max(oid) n FROM other GROUP BY w), fact       | another aggregation
            SELECT max(v, 2) FROM fact, (SELECT DISTINCT name FROM lookup, other)       | distinct rows that has a join
            SELECT max(v, 2) FROM fact, (SELECT DISTINCT name FROM lookup)              | uses none of its columns
            SELECT (SELECT max(v, 2) FROM fact WHERE k < oid) FROM other                | reads
            SELECT stddev(v * x) FROM fact, (VALUES 1, 2) t(x)                          | more than tables
            SELECT count(*) FROM fact GROUP BY CUBE (k, g, v, d, r, p), ROLLUP (k)      | over 64 grouping sets
            SELECT sum(v) FROM fact WHERE false AND k = 1                               | never true
            SELECT sum(x) FROM fact, UNNEST(ARRAY[d]) t(x)                              | UNNEST, and it would have to group by floating-point
            SELECT stddev(v * w) FROM fact JOIN other ON k = oid                        | in no model, and a percentile or a variance
            SELECT stddev(v * w) FROM fact JOIN older.s.other ON k = oid                | another catalog
            SELECT stddev(v * c) FROM fact LEFT JOIN (SELECT id, 1 c FROM lookup) ON k > id | computes a column
            """)
    void theConnectorIsToldWhyItGetsNoOffer(String sql, String reason) {
        assertThat(scans(sql, OfferingOptimizerTest::onlyGroups)).doesNotContain(" by ");
        assertThat(CONNECTOR.declined).anyMatch(text -> text.contains(reason));
    }

    @Test
    void aLookupThatTheConnectorRefusesIsJoinedAfterwards() {
        assertThat(scans(
                        "SELECT name, sum(v) FROM fact JOIN lookup ON k = id GROUP BY 1",
                        (offer, tables) -> tables.equals("fact") ? onlyGroups(offer, tables) : NO))
                .isEqualTo("fact [sum] by 1; lookup");
    }

    @Test
    void aRemainderIsReadFromTheScansThatTheReplyNames() {
        BiFunction<Offer, String, Reply> stale = (offer, _) -> offer instanceof Offer.Part
                ? new Reply.Answer(false, List.of(0, 1), List.of())
                : new Reply.Refusal(true, "stale");
        assertThat(scans("SELECT name, sum(v) FROM fact JOIN lookup ON v = id GROUP BY 1", stale))
                .isEqualTo("fact remainder0; fact remainder1; fact+lookup [sum] by 1; lookup");
        assertThat(scans("SELECT max(v, 2) FROM fact", stale)).isEqualTo("fact");
        assertThat(scans("SELECT sum(v) FROM fact JOIN other ON year(CAST(from_unixtime(k) AS date)) = oid", stale))
                .contains("remainder");
        assertThat(scans("SELECT sum(10 / v) FROM fact JOIN other ON k = oid", stale))
                .as("The join may drop a zero")
                .isEqualTo("fact; other");
        assertThat(scans("SELECT sum(v) FROM fact", (offer, _) -> offer instanceof Offer.Part ? ANSWER : NO))
                .as("The refusal rules out a part")
                .isEqualTo("fact");
    }

    @Test
    void aRemaindersTextIsNumberedByTheCubesDictionary() {
        BiFunction<Offer, String, Reply> stale = (offer, _) -> offer instanceof Offer.Part
                ? new Reply.Answer(false, List.of(0), List.of())
                : new Reply.Refusal(true, "stale");
        assertThat(scans(
                        "SELECT k, count(DISTINCT g) FILTER (WHERE v > 0), count(DISTINCT v) FROM fact GROUP BY 1",
                        stale))
                .isEqualTo("fact [$sketch, $sketch] by 1; fact remainder0; lookup dictionary");
    }

    @Test
    void distinctValuesOfADimensionAreAKeyOfTheFirstStage() {
        AtomicInteger offers = new AtomicInteger();
        assertThat(scans(
                        "SELECT g, sum(DISTINCT k), max(v) FROM fact GROUP BY 1",
                        (_, _) -> offers.getAndIncrement() == 0 ? NO : ANSWER))
                .isEqualTo("fact [max] by 2");
    }

    @Test
    void topGroupsAndRowsAreOfferedIfGroupsAreRefused() {
        BiFunction<Offer, String, Reply> top = (offer, _) -> offer.equals(new Offer.Top(3)) ? ANSWER : NO;
        assertThat(scans("SELECT g, sum(v) FROM fact GROUP BY 1 ORDER BY 2 DESC LIMIT 3", top))
                .isEqualTo("fact [sum] by 1");
        assertThat(scans("SELECT g, sum(v) FROM fact GROUP BY 1 ORDER BY 2 LIMIT 3", top))
                .isEqualTo("fact");
        assertThat(scans("SELECT g, sum(v) FROM fact GROUP BY 1 ORDER BY 1 DESC LIMIT 3", top))
                .isEqualTo("fact");
        BiFunction<Offer, String, Reply> rows = (offer, _) -> offer instanceof Offer.Rows ? ANSWER : NO;
        assertThat(scans("SELECT g, v FROM fact WHERE v > 1", rows)).startsWith("fact [] by");
        assertThat(scans("SELECT v + 1 FROM fact", rows)).isEqualTo("fact");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            SELECT g, sum(v) FROM fact GROUP BY 1                                       | true
            SELECT sum(v) + 1 FROM fact GROUP BY g HAVING sum(v) > 0 ORDER BY g LIMIT 2 | true
            SELECT g, sum(v) FROM fact GROUP BY 1 ORDER BY 2                            | true
            SELECT g, sum(v) FROM fact GROUP BY 1 LIMIT 2                               | true
            SELECT g, sum(v) FROM fact GROUP BY 1 ORDER BY 2 FETCH FIRST 2 ROWS WITH TIES | false
            SELECT rank() OVER (ORDER BY sum(v)) FROM fact GROUP BY g                   | false
            SELECT g FROM (SELECT g, sum(v) FROM fact GROUP BY 1 LIMIT 5) LIMIT 2       | false
            SELECT g, sum(v) FROM fact GROUP BY 1 LIMIT 0                               | false
            SELECT g, sum(v) FROM fact GROUP BY 1 LIMIT 9999999999                      | false
            SELECT s + w FROM (SELECT sum(v) s FROM fact), other                        | false
            SELECT v FROM fact                                                          | false
            """)
    void anAnswerOfOneSplitSkipsTheOptimizers(String sql, boolean skips) {
        assertThat(SingleSplitPlan.is(plan(sql, (_, _) -> new Reply.Answer(true, List.of(), List.of()))))
                .isEqualTo(skips);
        assertThat(SingleSplitPlan.is(plan(sql, OfferingOptimizerTest::onlyGroups)))
                .isFalse();
    }

    @Test
    void anOfferThatFailsIsCountedAndLeavesThePlanAsItWas() {
        long before = new PlannerStats().getOfferErrors().getTotalCount();
        assertThat(scans("SELECT sum(v) FROM fact", (_, _) -> {
                    throw new IllegalStateException("A bug");
                }))
                .isEqualTo("fact");
        assertThat(new PlannerStats().getOfferErrors().getTotalCount()).isGreaterThan(before);
    }

    @Test
    void theMethodThatOneFragmentInterceptsExists() {
        assertThat(PlanFragmenter.class.getMethods())
                .anyMatch(method -> method.getName().equals("createSubPlans")
                        && method.getParameterTypes()[0] == Session.class
                        && method.getParameterTypes()[1] == Plan.class);
    }
}

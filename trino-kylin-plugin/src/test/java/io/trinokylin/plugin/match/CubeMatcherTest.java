package io.trinokylin.plugin.match;

import static io.trinokylin.plugin.match.Matching.match;
import static io.trinokylin.store.measure.MeasureFunction.APPROX_DISTINCT;
import static io.trinokylin.store.measure.MeasureFunction.APPROX_PERCENTILE;
import static io.trinokylin.store.measure.MeasureFunction.AVG;
import static io.trinokylin.store.measure.MeasureFunction.COUNT_DISTINCT;
import static io.trinokylin.store.measure.MeasureFunction.STDDEV_SAMP;
import static io.trinokylin.store.measure.MeasureFunction.SUM;
import static io.trinokylin.store.measure.MeasureFunction.TOP_N;
import static org.assertj.core.api.Assertions.assertThat;

import io.trinokylin.plugin.Offers;
import io.trinokylin.plugin.TestCube;
import io.trinokylin.plugin.catalog.BuiltCube;
import io.trinokylin.plugin.explain.Advice;
import io.trinokylin.plugin.query.ResultShape;
import io.trinokylin.store.model.Join;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Which cuboid answers a query, or why none does. */
class CubeMatcherTest {
    private static final String JANUARY = "2024-01-05/a";
    private static final BuiltCube SHOP = new TestCube()
            .join("store", "store_id", "id", Join.Strategy.SNAPSHOT)
            .derived("store", "tier")
            .measure(AVG, 0, "qty")
            .measure(SUM, 0, "price")
            .measure(STDDEV_SAMP, 0, "qty")
            .measure(COUNT_DISTINCT, 0, "buyer")
            .measure(COUNT_DISTINCT, 0, "secs")
            .measure(APPROX_DISTINCT, 12, "weight")
            .measure(APPROX_PERCENTILE, 0, "qty")
            .measure(TOP_N, 10, "qty", "buyer")
            .cuboid("channel")
            .cuboid("dt", "channel")
            .cuboid("region", "length(buyer)")
            .cuboid("store_id", "channel", "shipped")
            .segment(1, JANUARY, "2024-01-09/a")
            .segment(2, "2024-02-05/a")
            .build();

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '"', textBlock = """
            SELECT upper(channel), count(*), avg(qty), count(qty), sum(price) FROM sales GROUP BY 1    | [channel] in 2
            SELECT sum(qty) FROM sales WHERE dt >= DATE '2024-02-01'                                   | [channel] in 1
            SELECT sum(qty) FROM sales WHERE dt = DATE '2024-01-05' AND channel IN ('a', 'b')          | [dt, channel] in 1
            SELECT sum(qty) FROM sales WHERE dt = DATE '2023-01-05'                                    | none in 0
            SELECT sum(CAST(qty AS double)), var_pop(qty), min(channel), count_if(channel = 'a') FROM sales | [channel] in 2
            SELECT sum(CASE WHEN channel = 'a' THEN price WHEN channel = 'b' THEN 1 END) FILTER (WHERE dt > DATE '2024-01-06') FROM sales | [dt, channel] in 2
            SELECT count(DISTINCT buyer), approx_distinct(buyer), count(DISTINCT channel), approx_distinct(weight, 0.05) FROM sales | [channel] in 2
            SELECT approx_percentile(qty, 0.999), approx_percentile(qty, ARRAY[0.5, 0.9]) FROM sales   | [channel] in 2
            SELECT intersect_count(buyer, channel, ARRAY['a', 'b']) FROM sales                         | [channel] in 2
            SELECT region, max(length(buyer)) FROM sales JOIN store ON id = store_id GROUP BY 1        | [region, length(buyer)] in 2
            SELECT tier, count(*) FROM sales LEFT JOIN store ON id = store_id GROUP BY 1               | [store_id, channel, shipped] in 2
            SELECT id, count(*) FROM store, sales WHERE id = store_id AND id > 3 GROUP BY 1            | [store_id, channel, shipped] in 2
            SELECT count(*) FROM sales WHERE store_id IN (SELECT id FROM store WHERE region = 'a')     | [region, length(buyer)] in 2
            SELECT sum(CAST(price AS decimal(20, 2))), stddev(CAST(qty AS double)), approx_percentile(CAST(qty AS real), 0.5) FROM sales | [channel] in 2
            SELECT approx_percentile(qty, 0.01), approx_distinct(secs), sum(if(channel = 'a', qty)) FROM sales | [channel] in 2
            SELECT count(*) FROM sales LEFT JOIN store ON id = store_id AND id > 3 WHERE store_id > 2  | [store_id, channel, shipped] in 2
            SELECT count(*) FROM sales, store WHERE id = 3 AND store_id = 3                            | [store_id, channel, shipped] in 2
            SELECT sum(CAST(price AS decimal(20, 1))) FROM sales                                       | it has no measure
            SELECT sum(CAST(price AS double)) FROM sales                                               | [channel] in 2
            SELECT approx_percentile(qty, 1.5) FROM sales                                              | it has no measure
            SELECT approx_distinct(weight, 0.9) FROM sales                                             | it has no measure
            SELECT intersect_count(buyer, channel, split(channel, ',')) FROM sales                          | it has no measure
            SELECT weight, count(*) FROM sales GROUP BY 1                                              | it lacks the dimension weight
            SELECT count(*) FROM sales WHERE qty > 1                                                   | it lacks the dimension qty
            SELECT sum(qty) FILTER (WHERE weight > 0) FROM sales                                       | it lacks the dimension weight
            SELECT dt, shipped, count(*) FROM sales GROUP BY 1, 2                                      | no cuboid has all of [dt, shipped]
            SELECT sum(weight) FROM sales                                                              | it has no measure that gives sum(weight)
            SELECT count(DISTINCT weight) FROM sales                                                   | it has no measure
            SELECT approx_distinct(weight, 0.005) FROM sales                                           | it has no measure
            SELECT approx_percentile(qty, 2, 0.5) FROM sales                                           | it has no measure
            SELECT max(qty, 2) FROM sales                                                              | it has no measure
            SELECT corr(qty, weight) FROM sales                                                        | no cube can hold
            SELECT count(*) FROM sales JOIN store ON id = secs                                         | model m does not join s.store
            SELECT count(*) FROM sales LEFT JOIN store ON id = store_id AND tier = 1                   | [channel] in 2
            SELECT count(*) FROM store LEFT JOIN sales ON id = store_id                                | its fact table s.sales is on the optional side
            """)
    void theCheapestCuboidAnswers(String sql, String expected) {
        assertThat(match(SHOP, sql)).startsWith(expected);
    }

    @Test
    void topListsAnswerOnlyTheirOwnKeyAndLength() {
        String sql = "SELECT buyer, sum(qty) FROM sales GROUP BY 1";
        assertThat(match(SHOP, sql, new ResultShape(ResultShape.Kind.TOP, 10), false))
                .isEqualTo("[channel] in 2");
        assertThat(match(SHOP, sql, new ResultShape(ResultShape.Kind.TOP, 11), false))
                .startsWith("it has no top_n");
        assertThat(match(SHOP, sql.replace("buyer", "secs"), new ResultShape(ResultShape.Kind.TOP, 3), false))
                .startsWith("it has no top_n");
        assertThat(match(SHOP, "SELECT DISTINCT channel FROM sales", new ResultShape(ResultShape.Kind.ROWS, 0), false))
                .isEqualTo("[channel] in 2");
    }

    @Test
    void aQueryMustImplyTheModelsFilter() {
        BuiltCube cube = new TestCube()
                .filter("qty > 3")
                .cuboid("channel")
                .segment(1, JANUARY)
                .build();
        assertThat(match(cube, "SELECT count(*) FROM sales WHERE qty > 3")).isEqualTo("[channel] in 1");
        assertThat(match(cube, "SELECT count(*) FROM sales WHERE qty >= 4")).isEqualTo("[channel] in 1");
        assertThat(match(cube, "SELECT count(*) FROM sales WHERE qty > 2"))
                .startsWith("it holds only the rows where qty > 3");
        assertThat(match(cube, "SELECT count(*) FROM sales WHERE qty > 4")).startsWith("it lacks the dimension qty");
    }

    @Test
    void segmentsApplyAFilterOnWholeRangesOfTheTimeColumn() {
        BuiltCube cube = new TestCube()
                .cutBy("ts")
                .cuboid("channel")
                .segment(1, JANUARY)
                .segment(2, "2024-02-05/a")
                .build();
        assertThat(match(cube, "SELECT count(*) FROM sales WHERE ts >= TIMESTAMP '2024-02-01'"))
                .isEqualTo("[channel] in 1");
        assertThat(match(cube, "SELECT count(*) FROM sales WHERE ts >= TIMESTAMP '2024-02-05 12:00:00'"))
                .startsWith("it lacks the dimension");
    }

    @Test
    void eachKindOfJoinHasItsRule() {
        String joined = "SELECT region, count(*) FROM sales JOIN store ON id = store_id %s GROUP BY 1";
        BuiltCube many = new TestCube()
                .join("store", "store_id", "id", Join.Strategy.TO_MANY)
                .cuboid("region")
                .segment(1, JANUARY)
                .build();
        assertThat(match(many, joined.formatted(""))).isEqualTo("[region] in 1");
        assertThat(match(many, "SELECT count(*) FROM sales")).startsWith("its rows are multiplied");
        assertThat(match(many, "SELECT count(*) FROM sales WHERE store_id IN (SELECT id FROM store)"))
                .startsWith("a subquery of distinct rows");

        BuiltCube late = new TestCube()
                .join("store", "store_id", "id", Join.Strategy.AT_QUERY)
                .derived("store", "region")
                .cuboid("channel")
                .cuboid("store_id", "dt")
                .segment(1, JANUARY)
                .build();
        assertThat(match(late, joined.formatted(""))).isEqualTo("[store_id, dt] in 1");

        BuiltCube period = new TestCube()
                .joinOnPeriod()
                .cuboid("region")
                .segment(1, JANUARY)
                .build();
        assertThat(match(period, joined.formatted("AND opened <= dt AND closed > dt")))
                .isEqualTo("[region] in 1");
        assertThat(match(period, joined.formatted("AND opened <= dt AND closed >= dt")))
                .startsWith("model m does not join");
        assertThat(match(period, joined.formatted(""))).startsWith("model m does not join");
    }

    @Test
    void aMeasureOrACuboidThatIsNotBuiltYetLosesNoHit() {
        BuiltCube grown = new TestCube()
                .cuboid("qty")
                .segment(1, JANUARY)
                .measure(COUNT_DISTINCT, 0, "CAST(qty AS varchar)")
                .measure(SUM, 0, "qty")
                .cuboid("channel")
                .segment(2, "2024-02-05/a")
                .build();
        assertThat(match(grown, "SELECT sum(qty), count(DISTINCT CAST(qty AS varchar)) FROM sales"))
                .isEqualTo("[qty] in 2");
        String sql = "SELECT channel, count(*) FROM sales GROUP BY 1";
        assertThat(match(grown, sql)).startsWith("segment [2024-01-01, 2024-02-01) has no built cuboid with [channel]");
        assertThat(match(grown, sql, ResultShape.GROUPS, true)).isEqualTo("[channel] in 1");
    }

    @Test
    void adviceListsAllThatTheModelLacks() {
        Offers.Offered offered =
                Offers.of("SELECT mon, sum(if(weight > 1, secs)) FROM sales JOIN days ON d = shipped GROUP BY 1");
        assertThat(Advice.of(SHOP, offered.query(), offered.aggregation(), Offers.TYPES, Offers.evaluation("UTC")))
                .contains("{table: s.days, type: left", "- days.mon", "- sales.weight", "'sum(sales.secs)'");
    }
}

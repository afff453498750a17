package io.trinokylin.plugin.match;

import static io.trinokylin.plugin.match.Matching.match;
import static io.trinokylin.store.measure.MeasureFunction.AVG;
import static io.trinokylin.store.measure.MeasureFunction.COUNT_DISTINCT;
import static io.trinokylin.store.measure.MeasureFunction.SUM;
import static org.assertj.core.api.Assertions.assertThat;

import io.trinokylin.plugin.TestCube;
import io.trinokylin.plugin.catalog.BuiltCube;
import io.trinokylin.store.measure.MeasureFunction;
import io.trinokylin.store.model.Join;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Which aggregates follow from a cube's measures, and which would change a NULL, a digit or an overflow. */
class SlotMatcherTest {
    private static final BuiltCube SHOP = new TestCube()
            .join("store", "store_id", "id", Join.Strategy.SNAPSHOT)
            .measure(AVG, 0, "qty")
            .measure(MeasureFunction.MAX, 0, "qty")
            .measure(MeasureFunction.MIN, 0, "ts")
            .measure(SUM, 0, "price")
            .measure(SUM, 0, "weight")
            .measure(SUM, 0, "secs")
            .measure(SUM, 0, "CASE WHEN secs > 9 THEN 1 ELSE 0 END")
            .measure(SUM, 0, "CASE WHEN buyer IS NULL THEN 0 ELSE 1 END")
            .measure(SUM, 0, "CAST(weight > 1 AS integer)")
            .measure(MeasureFunction.COUNT, 0, "IF(secs < 0, 'x')")
            .measure(SUM, 0, "IF(secs > 9, price)")
            .measure(COUNT_DISTINCT, 0, "store_id")
            .cuboid("channel")
            .ranging("qty", 1, 1000, true)
            .ranging("price", 1, 99999, false)
            .ranging("weight", -9, 9, true)
            .segment(1, "2024-01-05/a")
            .build();

    @ParameterizedTest
    @ValueSource(
            strings = {
                "sum(qty * 3 + 1)",
                "sum(-qty)",
                "avg(10 - qty)",
                "sum(qty * 1.5)",
                "sum(qty * CAST(channel = 'a' AS integer))",
                "sum(price - coalesce(qty, 0))",
                "sum(CAST(qty AS smallint))",
                "sum(CAST(price AS decimal(38, 6)))",
                "sum(CAST(secs AS decimal(38, 0)))",
                "sum(CAST(price AS double) * 2)",
                "sum(weight / 60)",
                "avg(price)",
                "count(qty * 2)",
                "count_if(qty + price IS NULL)",
                "count(coalesce(secs, 1))",
                "sum(coalesce(secs, 0))",
                "sum(CASE WHEN secs IS NULL THEN 0 ELSE secs END)",
                "sum(coalesce(qty, -1))",
                "max(IF(qty IS NULL, channel))",
                "sum(qty) FILTER (WHERE qty IS NULL)",
                "sum(secs) FILTER (WHERE price IS NOT NULL)",
                "count(buyer)",
                "count_if(secs > 9)",
                "count_if(weight > 1)",
                "sum(IF(secs < 0 AND channel = 'a', 5, 2))",
                "sum(price) FILTER (WHERE secs > 9)",
                "max(qty * 2 + 1)",
                "min(100 - qty)",
                "min(-qty)",
                "min(qty / -2)",
                "max(CAST(qty AS double))",
                "min(date(ts))",
                "min(date_trunc('month', ts))",
                "count(DISTINCT id)",
                "count(DISTINCT CAST(store_id AS varchar))",
                "count(DISTINCT CAST(store_id AS decimal(38, 0)))",
                "count(id)"
            })
    void follows(String aggregate) {
        assertThat(match(
                        SHOP,
                        "SELECT channel, %s FROM sales LEFT JOIN store ON id = store_id GROUP BY 1"
                                .formatted(aggregate)))
                .isEqualTo("[channel] in 1");
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "sum(secs * 3)",
                "sum(qty * 9000000000000000000)",
                "sum(CAST(qty AS tinyint))",
                "count(secs + 1)",
                "max(qty * 9000000000000000000)",
                "sum(price / 3)",
                "sum(qty / 2)",
                "sum(CAST(price AS decimal(20, 1)))",
                "sum(CAST(qty AS real))",
                "sum(weight + 1)",
                "sum(weight / 0)",
                "sum(CAST(qty - 1 AS double) * 2)",
                "avg(secs)",
                "sum(price + qty)",
                "sum(coalesce(secs, 1))",
                "sum(qty * price)",
                "min(qty * 2)",
                "max(10 / qty)",
                "max(date(ts))",
                "min(hour(ts))",
                "max(abs(qty))",
                "count(DISTINCT CAST(store_id AS varchar(1)))",
                "count(DISTINCT CAST(store_id AS real))"
            })
    void doesNotFollow(String aggregate) {
        assertThat(match(SHOP, "SELECT %s FROM sales".formatted(aggregate))).startsWith("it has no measure that gives");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            avg(qty) FROM sales WHERE qty IS NOT NULL   | [channel] in 1
            count(*) FROM sales WHERE qty IS NULL       | [channel] in 1
            sum(price) FROM sales WHERE secs > 9        | [channel] in 1
            sum(qty) FROM sales WHERE price > 0         | [channel] in 1
            sum(qty) FROM sales WHERE price < 0         | none in 0
            sum(qty) FROM sales WHERE price > 5         | it lacks the dimension price
            sum(price) FROM sales WHERE qty IS NOT NULL | it has no measure
            count_if(secs > 10) FROM sales              | it lacks the dimension secs
            """)
    void aMeasureOrItsRangeAppliesAFilter(String sql, String expected) {
        assertThat(match(SHOP, "SELECT " + sql)).startsWith(expected);
    }

    @Test
    void eachSegmentIsJudgedByItsOwnNulls() {
        BuiltCube cube = new TestCube()
                .measure(SUM, 0, "qty")
                .cuboid("channel")
                .ranging("qty", 1, 9, false)
                .segment(1, "2024-01-05/a")
                .ranging("qty", 1, 9, true)
                .segment(2, "2024-02-05/a")
                .build();
        assertThat(match(cube, "SELECT avg(qty) FROM sales WHERE dt < DATE '2024-02-01'"))
                .isEqualTo("[channel] in 1");
        assertThat(match(cube, "SELECT avg(qty) FROM sales")).startsWith("in segment [2024-02-01, 2024-03-01), NULLs");
    }
}

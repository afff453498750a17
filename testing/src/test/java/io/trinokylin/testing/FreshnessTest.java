package io.trinokylin.testing;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.util.concurrent.Futures;
import io.trinokylin.testing.Fixture.Mode;
import java.util.List;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

/** The ways in which a freshness check does less work. */
class FreshnessTest {
    private static final String JANUARY =
            "SELECT kind, sum(amount) FROM sales JOIN days ON dt = d WHERE mon = 1 GROUP BY 1";
    private static final String DAYS =
            "SELECT d, CAST(%s AS integer) mon FROM UNNEST(sequence(DATE '2024-01-29', DATE '2024-02-03')) t(d)";

    private static Fixture built(String name) {
        Fixture shop = new Fixture(name);
        shop.hive("CREATE TABLE days AS " + DAYS.formatted("month(d)"));
        shop.hive(
                "CREATE TABLE sales WITH (partitioned_by = ARRAY['dt']) AS SELECT day(d) % 2 kind, day(d) amount, d dt FROM days");
        shop.apply(
                "{model: m, fact: $.sales, joins: [{table: $.days, condition: dt = d}], partition: {column: dt}, cubes: [{name: c, dimensions: [kind, dt], derived: [mon], measures: {a: sum(amount)}}]}");
        shop.run("build", "c");
        return shop;
    }

    @Test
    void aFilterOnTheDateLookupLimitsWhatMustBeFresh() {
        Fixture shop = built("pruned");
        shop.hive("INSERT INTO sales VALUES (1, 100, DATE '2024-02-02')");
        shop.assertCube(JANUARY);
        shop.assertHive(JANUARY.replace("mon = 1", "mon = 2"), "new or has changed");
        shop.assertHive(
                "SELECT sum(amount) FROM sales LEFT JOIN days ON dt = d WHERE mon = 1 OR mon IS NULL",
                "new or has changed");

        shop.hive("INSERT INTO sales VALUES (1, 1000, DATE '2024-01-30')");
        shop.assertHive(JANUARY, "new or has changed");
        assertThat(shop.explain(Mode.ADD_ON, JANUARY)).contains("cube=c");

        shop.run("sync");
        shop.hive("DELETE FROM sales WHERE dt < DATE '2024-02-01'");
        shop.run("sync");
        shop.replace("days", DAYS.formatted("1"));
        shop.assertJoinedLive(JANUARY, "days");
    }

    @Test
    void concurrentQueriesSeeEveryEarlierWrite() {
        Fixture shop = built("shared_check");
        String total = "SELECT sum(amount) FROM sales";
        try (ExecutorService clients = Executors.newFixedThreadPool(8)) {
            for (int round = 0; round < 3; round++) {
                List<List<Object>> expected = shop.hive(total);
                assertThat(IntStream.range(0, 32)
                                .mapToObj(_ -> clients.submit(() -> shop.kylin(Mode.ADD_ON, total)))
                                .toList())
                        .map(Futures::getUnchecked)
                        .containsOnly(expected);
                assertThat(shop.explain(Mode.ADD_ON, total)).contains("cube=c");
                shop.hive("INSERT INTO sales VALUES (1, 100, DATE '2024-02-02')");
            }
        }
    }
}

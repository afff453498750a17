package io.trinokylin.testing;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowable;

import com.google.common.collect.Lists;
import com.google.common.util.concurrent.Futures;
import io.trinokylin.testing.Fixture.Mode;
import io.trinokylin.testing.QueryGenerator.Query;
import java.sql.SQLException;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Random;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.TimeUnit;
import java.util.function.Supplier;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.parallel.Execution;
import org.junit.jupiter.api.parallel.ExecutionMode;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/**
 * Seeded data, cubes, segment layouts and queries, compared with Hive. A difference is shrunk before it is reported.
 */
class RandomQueryTest {
    private static final int SEEDS = Integer.getInteger("soak.seeds", 2);
    private static final int LAYOUTS = Integer.getInteger("soak.layouts", 2);
    private static final int QUERIES = Integer.getInteger("soak.queries", 60);

    /** The share of the queries that also run without the add-on, where most read Hive. */
    private static final double STOCK = Double.parseDouble(System.getProperty("soak.stock", "0.3"));

    /** The share that have a further join, subquery or union, which costs several times as much. */
    private static final double JOINING = Double.parseDouble(System.getProperty("soak.joining", "0.35"));

    private static final int CLIENTS = 4;
    private static final int DIVISION_BY_ZERO = 8;

    static LongStream seeds() {
        return LongStream.range(0, SEEDS).map(seed -> seed + Long.getLong("soak.first", 0));
    }

    /** One seed's rows are stored, modelled and cut up in several ways. Hive answers each query once for them all. */
    @ParameterizedTest
    @Execution(ExecutionMode.CONCURRENT)
    @MethodSource("seeds")
    @Timeout(value = 1, unit = TimeUnit.HOURS)
    void everyQueryGivesHivesRows(long seed) {
        Random random = new Random(seed * 7919);
        QueryGenerator generator = new QueryGenerator(random);
        String columns = generator.columns();
        String rows = generator.insert(150);
        String lateRows = generator.insert(2);
        List<Query> queries =
                Stream.generate(() -> generator.query(JOINING)).limit(QUERIES).toList();
        Map<String, Optional<List<List<Object>>>> early = new ConcurrentHashMap<>();
        Map<String, Optional<List<List<Object>>>> late = new ConcurrentHashMap<>();
        int fresh = QUERIES - Math.min(QUERIES / 10, 40);
        long onCubes = 0;
        for (int layout = 0; layout < LAYOUTS; layout++) {
            QueryGenerator.Models models = generator.models();
            Fixture shop = create("random_%d_%d".formatted(seed, layout), generator, columns, rows, models.first());
            shop.assertCube("SELECT count(*) FROM sales");
            List<Query> hits = compare(shop, queries.subList(0, fresh), early, random, STOCK);
            onCubes += hits.size();

            shop.apply(models.grown());
            if (layout % 2 == 1) {
                shop.run("build", "c");
            }
            List<Query> again = hits.subList(0, Math.min(hits.size(), 100));
            assertThat(Lists.transform(compare(shop, again, early, random, 0), Query::sql))
                    .as("The hits of a grown model")
                    .containsAll(Lists.transform(again, Query::sql));

            shop.hive(lateRows);
            onCubes += compare(shop, queries.subList(fresh, QUERIES), late, random, STOCK)
                    .size();
            shop.run("drop", "m");
        }
        System.out.printf(
                "Seed %d: %d queries gave Hive's rows, %d of them from cubes alone.%n",
                seed, LAYOUTS * QUERIES, onCubes);
        assertThat(onCubes).isGreaterThan(LAYOUTS * QUERIES / 2);
    }

    /** Returns the queries that cubes answered alone. */
    private static List<Query> compare(
            Fixture shop,
            List<Query> queries,
            Map<String, Optional<List<List<Object>>>> hive,
            Random random,
            double stockShare) {
        try (ExecutorService clients = Executors.newFixedThreadPool(CLIENTS)) {
            return queries.stream()
                    .map(query -> {
                        boolean stock = random.nextDouble() < stockShare;
                        return clients.submit(() -> {
                            try {
                                return Optional.of(query)
                                        .filter(_ -> compare(
                                                shop,
                                                query.sql(),
                                                hive.computeIfAbsent(
                                                        query.sql(),
                                                        sql -> unlessItDividesByZero(() -> shop.hive(sql))),
                                                stock));
                            } catch (AssertionError | IllegalStateException e) {
                                shop.assertRight(shrink(shop, query).sql());
                                throw e;
                            }
                        });
                    })
                    .toList()
                    .stream()
                    .flatMap(answer -> Futures.getUnchecked(answer).stream())
                    .toList();
        }
    }

    /** Returns nothing if a query fails with Trino's own error for a division by zero. */
    private static Optional<List<List<Object>>> unlessItDividesByZero(Supplier<List<List<Object>>> query) {
        try {
            return Optional.of(query.get());
        } catch (IllegalStateException e) {
            assertThat(((SQLException) e.getCause()).getErrorCode())
                    .as(e.getMessage())
                    .isEqualTo(DIVISION_BY_ZERO);
            return Optional.empty();
        }
    }

    private static boolean compare(Fixture shop, String sql, Optional<List<List<Object>>> expected, boolean stock) {
        if (expected.isEmpty()) {
            // Trino does not promise to meet an error, so an answer is allowed too.
            unlessItDividesByZero(() -> shop.kylin(Mode.ADD_ON, sql));
            return false;
        }
        if (stock) {
            Fixture.assertAnswer(Mode.STOCK, sql, shop.kylin(Mode.STOCK, sql), expected.get());
        }
        try {
            Fixture.assertAnswer(Mode.ADD_ON, sql, shop.required(Mode.ADD_ON, sql), expected.get());
            return true;
        } catch (IllegalStateException e) {
            assertThat(e).hasMessageContaining("cube_usage is required").hasMessageNotContaining("internal error");
            Fixture.assertAnswer(Mode.ADD_ON, sql, shop.kylin(Mode.ADD_ON, sql), expected.get());
            return false;
        }
    }

    private static Query shrink(Fixture shop, Query query) {
        return query.smaller()
                .filter(smaller -> catchThrowable(() -> shop.hive(smaller.sql())) == null
                        && catchThrowable(() -> shop.assertRight(smaller.sql())) != null)
                .findFirst()
                .map(smaller -> shrink(shop, smaller))
                .orElse(query);
    }

    private static Fixture create(String name, QueryGenerator generator, String columns, String rows, String model) {
        Fixture shop = new Fixture(name);
        shop.hive("CREATE TABLE sales (%s) WITH (%s format = '%s')"
                .formatted(
                        columns,
                        generator.pick("", "partitioned_by = ARRAY['dt'],", "partitioned_by = ARRAY['dt'],"),
                        generator.pick("ORC", "PARQUET", "TEXTFILE")));
        shop.hive(
                "CREATE TABLE store AS SELECT * FROM (VALUES (1, 'east', 1), (2, 'west', 2), (3, NULL, 2), (NULL, 'north', 3), (9, 'south', NULL)) t(id, region, tier)");
        shop.hive("CREATE TABLE sizes AS SELECT * FROM (VALUES -1, 1, 2) t(label_size)");
        shop.hive(
                "CREATE TABLE plans AS SELECT * FROM (VALUES (2, DATE '2024-01-02', DATE '2024-01-05'), (2, DATE '2024-01-05', NULL), (4, DATE '2024-01-03', NULL)) t(plan_store, since, until)");
        shop.kylin(
                Mode.ADD_ON,
                "CREATE VIEW wide AS "
                        + QueryGenerator.FACTS.formatted(name + ".", generator.pick("JOIN", "LEFT JOIN")));
        shop.hive(rows);
        shop.apply(model);
        shop.run("build", "c", "--segment-size", generator.pick("2d", "3d", "month"));
        if (generator.pick("merge", "", "").equals("merge")) {
            shop.run("merge", "c");
        }
        return shop;
    }
}

package io.trinokylin.testing;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowable;

import com.google.common.collect.Streams;
import com.google.common.util.concurrent.Futures;
import io.trinokylin.testing.Fixture.Mode;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.TimeUnit;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** Seeded data, cubes, segment layouts and queries, compared with Hive. A difference is shrunk before it is reported. */
class RandomQueryTest {
    private static final int SEEDS = Integer.getInteger("soak.seeds", 2);
    private static final int LAYOUTS = Integer.getInteger("soak.layouts", 2);
    private static final int QUERIES = Integer.getInteger("soak.queries", 50);

    /** The share of the queries that also run without the add-on, where most read Hive. */
    private static final double STOCK = Double.parseDouble(System.getProperty("soak.stock", "1"));

    /** The share that join a table outside the model, which costs several times as much. */
    private static final double JOINING = Double.parseDouble(System.getProperty("soak.joining", "0.2"));

    private static final int CLIENTS = 4;
    private static final List<String> DIMENSIONS = List.of("mode", "flag", "size", "dt", "region", "tier");
    private static final List<String> KEYS = List.of(
            "mode",
            "flag",
            "size",
            "dt",
            "region",
            "tier",
            "length(mode)",
            "size / 2",
            "date_trunc('week', dt)",
            "coalesce(region, mode)",
            "if(size > 1, mode, 'small')",
            "nullif(tier, 2)");
    private static final List<String> CONDITIONS = List.of(
            "mode = 'a'",
            "mode IN ('', 'é', NULL)",
            "mode IS NULL",
            "mode LIKE '%a%'",
            "flag",
            "NOT flag",
            "size <> 0",
            "size BETWEEN -1 AND 2",
            "size IS DISTINCT FROM 1",
            "dt >= DATE '2024-01-04'",
            "dt < DATE '2024-01-06'",
            "dt IS NULL",
            "day(dt) % 2 = 0",
            "region <> 'west'",
            "region IS NULL",
            "tier > size",
            "(flag OR tier = 1)",
            "size NOT IN (1, 2)");
    private static final List<String> AGGREGATES = List.of(
            "count(*)",
            "count(qty)",
            "sum(qty)",
            "avg(qty)",
            "min(qty)",
            "max(price)",
            "sum(price)",
            "avg(price)",
            "count(DISTINCT buyer)",
            "count(DISTINCT mode)",
            "sum(size)",
            "min(region)",
            "max(dt)",
            "count_if(flag)",
            "bool_or(flag)",
            "sum(if(flag, qty))",
            "sum(CASE WHEN size > 0 THEN price ELSE 0 END)",
            "count(1)",
            "sum(2)");
    private static final List<String> OUTSIDE = List.of(
            "JOIN (VALUES 'a', 'a', 'é') v(m) ON m = mode",
            "LEFT JOIN (VALUES 1, 2, 2) w(s) ON s = size",
            "JOIN tpch.tiny.region r ON r.regionkey > size");

    /** A query as parts, any of which can be left out. */
    private record Query(String join, String grouping, List<String> parts) {
        String sql() {
            List<String> keys = of("key ");
            return "SELECT "
                    + Stream.concat(keys.stream(), of("aggregate ").stream()).collect(joining(", ")) + " FROM sales "
                    + join + " store ON store_id = id " + String.join(" ", of("join "))
                    + Stream.concat(Stream.of("true"), of("where ").stream()).collect(joining(" AND ", " WHERE ", ""))
                    + (keys.isEmpty()
                            ? ""
                            : " GROUP BY "
                                    + (DIMENSIONS.containsAll(keys) ? grouping : "%s")
                                            .formatted(String.join(", ", keys)));
        }

        List<String> of(String kind) {
            return parts.stream()
                    .filter(part -> part.startsWith(kind))
                    .map(part -> part.substring(kind.length()))
                    .toList();
        }

        Stream<Query> smaller() {
            return parts.stream()
                    .map(dropped -> new Query(
                            join,
                            grouping,
                            parts.stream().filter(part -> !part.equals(dropped)).toList()))
                    .filter(query -> !query.of("aggregate ").isEmpty());
        }
    }

    static LongStream seeds() {
        return LongStream.range(0, SEEDS).map(seed -> seed + Long.getLong("soak.first", 0));
    }

    /** One seed's rows are stored, modelled and cut up in several ways. Hive answers each query once for them all. */
    @ParameterizedTest
    @MethodSource("seeds")
    @Timeout(value = 1, unit = TimeUnit.HOURS)
    void everyQueryGivesHivesRows(long seed) {
        Random random = new Random(seed * 7919);
        String columns =
                "store_id %s, mode varchar, flag boolean, size %s, qty bigint, price decimal(%s, 3), buyer %s, dt date"
                        .formatted(
                                pick(random, "integer", "bigint"),
                                pick(random, "smallint", "integer", "bigint"),
                                pick(random, "9", "25"),
                                pick(random, "integer", "bigint"));
        String rows = insert(random, 150);
        String lateRows = insert(random, 2);
        List<Query> queries =
                Stream.generate(() -> query(random)).limit(QUERIES).toList();
        Map<String, List<List<Object>>> early = new ConcurrentHashMap<>();
        Map<String, List<List<Object>>> late = new ConcurrentHashMap<>();
        int fresh = QUERIES - Math.min(QUERIES / 10, 40);
        long onCubes = 0;
        for (int layout = 0; layout < LAYOUTS; layout++) {
            Fixture shop = create("random_%d_%d".formatted(seed, layout), random, columns, rows);
            shop.assertCube("SELECT count(*) FROM sales");
            onCubes += compare(shop, queries.subList(0, fresh), early, random);
            shop.hive(lateRows);
            onCubes += compare(shop, queries.subList(fresh, QUERIES), late, random);
            shop.run("drop", "m");
        }
        System.out.printf(
                "Seed %d: %d queries gave Hive's rows, %d of them from cubes alone.%n",
                seed, LAYOUTS * QUERIES, onCubes);
        assertThat(onCubes).isGreaterThan(LAYOUTS * QUERIES / 2);
    }

    /** Returns how many of the queries cubes answered alone. */
    private static long compare(
            Fixture shop, List<Query> queries, Map<String, List<List<Object>>> hive, Random random) {
        try (ExecutorService clients = Executors.newFixedThreadPool(CLIENTS)) {
            return queries.stream()
                    .map(query -> {
                        boolean stock = random.nextDouble() < STOCK;
                        return clients.submit(() -> {
                            try {
                                return compare(shop, query.sql(), hive.computeIfAbsent(query.sql(), shop::hive), stock);
                            } catch (AssertionError | IllegalStateException e) {
                                shop.assertRight(shrink(shop, query).sql());
                                throw e;
                            }
                        });
                    })
                    .toList()
                    .stream()
                    .filter(Futures::getUnchecked)
                    .count();
        }
    }

    private static boolean compare(Fixture shop, String sql, List<List<Object>> expected, boolean stock) {
        if (stock) {
            Fixture.assertSameRows("STOCK: " + sql, shop.kylin(Mode.STOCK, sql), expected);
        }
        try {
            Fixture.assertSameRows(sql, shop.required(Mode.ADD_ON, sql), expected);
            return true;
        } catch (IllegalStateException e) {
            assertThat(e).hasMessageContaining("cube_usage is required");
            Fixture.assertSameRows(sql, shop.kylin(Mode.ADD_ON, sql), expected);
            return false;
        }
    }

    private static Query shrink(Fixture shop, Query query) {
        return query.smaller()
                .filter(smaller -> catchThrowable(() -> shop.assertRight(smaller.sql())) != null)
                .findFirst()
                .map(smaller -> shrink(shop, smaller))
                .orElse(query);
    }

    private static Fixture create(String name, Random random, String columns, String rows) {
        Fixture shop = new Fixture(name);
        shop.hive("CREATE TABLE sales (%s) WITH (%s format = '%s')"
                .formatted(
                        columns,
                        random.nextInt(4) == 0 ? "" : "partitioned_by = ARRAY['dt'],",
                        pick(random, "ORC", "PARQUET", "TEXTFILE")));
        shop.hive(
                "CREATE TABLE store AS SELECT * FROM (VALUES (1, 'east', 1), (2, 'west', 2), (3, NULL, 2), (NULL, 'north', 3), (9, 'south', NULL)) t(id, region, tier)");
        shop.hive(rows);
        boolean derived = random.nextBoolean();
        shop.apply(
                """
        model: m
        fact: $.sales
        joins: [{table: $.store, condition: store_id = id, type: %s, %s}]
        partition: {column: dt}
        cubes:
          - name: c
            dimensions: [%s]
            %s
            measures: {a: avg(qty), b: min(qty), c: avg(price), d: max(price), e: count(DISTINCT buyer)}""".formatted(
                                pick(random, "inner", "left"),
                                (derived ? "precompute: " : "snapshot: ") + pick(random, "true", "true", "false"),
                                derived
                                        ? "mode, flag, size, dt, store_id]\n    derived: [region, tier"
                                        : String.join(", ", DIMENSIONS),
                                pick(
                                        random,
                                        "dimension_cap: 1",
                                        "dimension_cap: 2",
                                        "cuboids: [[size, mode], [dt, flag]]",
                                        "aggregation_groups: [{includes: [mode, flag, size, dt], mandatory: [dt], joints: [[mode, flag]]}]")));
        shop.run("build", "c", "--segment-size", pick(random, "2d", "3d", "month"));
        if (random.nextInt(3) == 0) {
            shop.run("merge", "c");
        }
        return shop;
    }

    private static String insert(Random random, int rows) {
        return Stream.generate(() -> String.join(
                        ", ",
                        pick(random, "1", "2", "3", "4", "NULL"),
                        pick(random, "'a'", "'A'", "'a '", "''", "'é'", "NULL"),
                        pick(random, "true", "false", "NULL"),
                        pick(random, "-1", "0", "1", "2", "7", "NULL"),
                        pick(random, "NULL", "0", Long.toString(random.nextLong(-1L << 40, 1L << 40))),
                        pick(random, "NULL", "0.001", "-0.002", random.nextInt(99_999) + ".125"),
                        pick(random, "NULL", Integer.toString(random.nextInt(-20, 20))),
                        random.nextInt(9) == 0 ? "NULL" : "DATE '2024-01-0" + random.nextInt(1, 10) + "'"))
                .limit(rows)
                .collect(joining("), (", "INSERT INTO sales VALUES (", ")"));
    }

    private static Query query(Random random) {
        return new Query(
                pick(random, "JOIN", "LEFT JOIN"),
                pick(random, "%s", "%s", "ROLLUP (%s)", "CUBE (%s)"),
                Streams.concat(
                                some(random, KEYS, random.nextInt(3)).map(key -> "key " + key),
                                some(random, AGGREGATES, 1 + random.nextInt(3))
                                        .map(call -> "aggregate " + call
                                                + (random.nextInt(5) == 0
                                                        ? " FILTER (WHERE "
                                                                + some(random, CONDITIONS, 1)
                                                                        .findFirst()
                                                                        .orElseThrow() + ")"
                                                        : "")),
                                some(random, CONDITIONS, random.nextInt(3)).map(condition -> "where " + condition),
                                some(random, OUTSIDE, random.nextDouble() < JOINING ? 1 : 0)
                                        .map(join -> "join " + join))
                        .toList());
    }

    private static Stream<String> some(Random random, List<String> choices, int count) {
        return random.ints(0, choices.size()).distinct().limit(count).mapToObj(choices::get);
    }

    private static String pick(Random random, String... choices) {
        return choices[random.nextInt(choices.length)];
    }
}

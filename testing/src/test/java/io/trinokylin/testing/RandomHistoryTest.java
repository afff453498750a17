package io.trinokylin.testing;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import java.time.LocalDate;
import java.util.List;
import java.util.Optional;
import java.util.Random;
import java.util.stream.IntStream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Seeded sequences of source changes and segment actions. */
class RandomHistoryTest {
    private static final int STEPS = Integer.getInteger("history.steps", 14);

    /** These ask for every kind of measure. A percentile is exact only at its ends. */
    private static final List<String> MEASURES = List.of(
            "SELECT channel, count(DISTINCT CAST(qty % 7 AS varchar)), count(DISTINCT qty), stddev(qty), approx_distinct(store_id) FROM sales GROUP BY ROLLUP (channel)",
            "SELECT avg(qty), max(qty), approx_percentile(qty, ARRAY[0, 1]) FROM sales",
            "SELECT store_id, sum(qty) FROM sales GROUP BY 1 ORDER BY 2 DESC LIMIT 2");

    @ParameterizedTest
    @CsvSource({"1, dt, day", "2, channel, day", "3, , 4d", "4, dt, month", "5, channel, month"})
    void everyStateGivesHivesRows(long seed, String partitionedBy, String segmentSize) {
        Random random = new Random(seed + Long.getLong("history.seed", 0));
        Fixture shop = new Fixture("history_" + seed);
        // No range can be cut out of top-N lists, so most histories go without them.
        boolean ranks = seed == 3;
        String order = "channel".equals(partitionedBy) ? "dt date, channel varchar" : "channel varchar, dt date";
        shop.hive(
                "CREATE TABLE sales (store_id integer, qty bigint, %s) WITH (partitioned_by = ARRAY[%s], format = '%s')"
                        .formatted(
                                order,
                                partitionedBy == null ? "" : "'" + partitionedBy + "'",
                                seed == 4 ? "TEXTFILE" : "PARQUET"));
        shop.hive("CREATE TABLE store AS SELECT * FROM (VALUES (1, 'east'), (2, 'west')) t(store_id, region)");
        shop.apply("""
                model: shop
                fact: $.sales
                joins: [{table: $.store, condition: sales.store_id = store.store_id}]
                partition: {column: dt}
                cubes:
                - {name: shop, dimensions: [dt, channel, region], auto_merge: [3d], settings: {segment_size: %s},
                   measures: {a: avg(qty), b: max(qty), c: count(DISTINCT qty), d: count(DISTINCT CAST(qty %% 7 AS varchar)),
                              e: stddev(qty), f: approx_percentile(qty), g: approx_distinct(sales.store_id), %s}, %s}
                """.formatted(
                        segmentSize,
                        ranks ? "h: 'top_n(sum(qty), sales.store_id, 10)'" : "",
                        seed == 4 ? "base_cuboid: false, cuboids: [[channel, region], [dt]]" : ""));
        shop.hive(insert(random));
        shop.run("sync");
        int accepted = 0;
        int besideNewFiles = 0;
        boolean onlyAdded = true;
        for (int step = 0; step < STEPS; step++) {
            if (step > 0 && random.nextInt(3) == 0) {
                accepted += act(shop, random, segmentSize) ? 1 : 0;
                onlyAdded = false;
            } else if (step == 0 || random.nextInt(3) == 0) {
                shop.hive(insert(random));
            } else {
                changeSource(shop, random, partitionedBy);
                onlyAdded = false;
            }
            if (onlyAdded) {
                MEASURES.subList(0, ranks ? 3 : 2).forEach(shop::assertPart);
                besideNewFiles++;
            } else {
                shop.assertRight(MEASURES.get(random.nextInt(MEASURES.size())));
            }
            boolean synced = random.nextInt(5) < 2;
            onlyAdded |= synced;
            if (synced) {
                shop.run("sync");
            }
            for (String sql : List.of(
                    "SELECT channel, region, count(*), sum(qty) FROM sales %s JOIN store ON sales.store_id = store.store_id GROUP BY 1, 2 ORDER BY 4"
                            .formatted(random.nextBoolean() ? "LEFT" : ""),
                    "SELECT count(*), sum(qty) FROM sales WHERE dt %s DATE '%s'"
                            .formatted(List.of("<", "=", ">=").get(random.nextInt(3)), day(random)))) {
                if (synced) {
                    shop.assertCube(sql);
                } else {
                    shop.assertRight(sql);
                }
            }
        }
        assertThat(accepted).as("The actions that were not refused").isPositive();
        assertThat(besideNewFiles)
                .as("The steps after which only files had been added")
                .isPositive();
    }

    private static LocalDate day(Random random) {
        return LocalDate.of(2024, 1, 1 + random.nextInt(7));
    }

    /** Half of the inserts are of one day, so that a file's span of time is often narrow. */
    private static String insert(Random random) {
        Optional<LocalDate> only = Optional.of(day(random)).filter(_ -> random.nextBoolean());
        return IntStream.range(0, 1 + random.nextInt(4))
                .mapToObj(_ -> "(%d, %d, '%s', %s)"
                        .formatted(
                                1 + random.nextInt(4),
                                random.nextInt(1_000_000),
                                List.of("web", "shop", "fax").get(random.nextInt(3)),
                                random.nextInt(10) == 0 ? "NULL" : "DATE '" + only.orElseGet(() -> day(random)) + "'"))
                .collect(joining(", ", "INSERT INTO sales (store_id, qty, channel, dt) VALUES ", ""));
    }

    private static void changeSource(Fixture shop, Random random, String partitionedBy) {
        Fixture overwriting = shop.with("sessionProperties", "hive.insert_existing_partitions_behavior:OVERWRITE");
        String partition = "dt".equals(partitionedBy) ? "dt = DATE '" + day(random) + "'" : "channel = 'web'";
        switch (random.nextInt(8)) {
            case 0, 1, 2 -> (partitionedBy == null ? shop : overwriting).hive(insert(random));
            case 3 -> {
                if (partitionedBy == null) {
                    shop.replace("sales", "TABLE sales");
                } else {
                    shop.overwrite("sales", "SELECT * FROM sales WHERE " + partition);
                }
            }
            case 4 -> shop.hive(partitionedBy == null ? insert(random) : "DELETE FROM sales WHERE " + partition);
            case 5 ->
                shop.replace(
                        "store",
                        "SELECT * FROM store WHERE store_id <> %1$d UNION ALL VALUES (%1$d, '%2$s')"
                                .formatted(1 + random.nextInt(5), random.nextBoolean() ? "east" : "west"));
            default -> shop.hive(insert(random));
        }
    }

    /** Returns whether the action was done. It may be refused, since its range may cut a segment. It may not fail. */
    private static boolean act(Fixture shop, Random random, String segmentSize) {
        LocalDate from = day(random);
        String action = List.of("build", "build", "refresh", "merge", "merge", "purge", "gc")
                .get(random.nextInt(7));
        Product.Outcome outcome = action.equals("gc")
                ? shop.attempt("gc")
                : segmentSize.equals("month")
                        ? shop.attempt(action, "shop")
                        : shop.attempt(
                                action,
                                "shop",
                                "--from",
                                from.toString(),
                                "--to",
                                from.plusDays(1 + random.nextInt(4)).toString());
        assertThat(outcome.status()).as(outcome.err()).isIn(0, 2);
        return outcome.status() == 0 && !action.equals("gc");
    }
}

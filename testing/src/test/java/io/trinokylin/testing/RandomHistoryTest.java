package io.trinokylin.testing;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import java.time.LocalDate;
import java.util.List;
import java.util.Random;
import java.util.stream.IntStream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Seeded sequences of source changes and segment actions. */
class RandomHistoryTest {
    private static final int STEPS = Integer.getInteger("history.steps", 25);

    @ParameterizedTest
    @CsvSource({"1, dt", "2, channel", "3,", "4, dt"})
    void everyStateGivesHivesRows(long seed, String partitionedBy) {
        Random random = new Random(seed + Long.getLong("history.seed", 0));
        Fixture shop = new Fixture("history_" + seed);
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
                cubes: [{name: shop, dimensions: [dt, channel, region], measures: {units: sum(qty)}, auto_merge: [3d], %s}]
                """.formatted(
                        seed == 4
                                ? "base_cuboid: false, cuboids: [[channel, region], [dt]]"
                                : "settings: {segment_size: day}"));
        shop.hive(insert(random));
        for (int step = 0; step < STEPS; step++) {
            boolean synced = random.nextInt(4) == 0;
            if (synced) {
                shop.run("sync");
            } else if (random.nextBoolean()) {
                changeSource(shop, random, partitionedBy);
            } else {
                act(shop, random);
            }
            for (String sql : List.of(
                    "SELECT channel, region, count(*), sum(qty) FROM sales %s JOIN store ON sales.store_id = store.store_id GROUP BY 1, 2"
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
    }

    private static LocalDate day(Random random) {
        return LocalDate.of(2024, 1, 1 + random.nextInt(7));
    }

    private static String insert(Random random) {
        return IntStream.range(0, 1 + random.nextInt(4))
                .mapToObj(_ -> "(%d, %d, '%s', %s)"
                        .formatted(
                                1 + random.nextInt(4),
                                random.nextInt(1_000_000),
                                random.nextBoolean() ? "web" : "shop",
                                random.nextInt(10) == 0 ? "NULL" : "DATE '" + day(random) + "'"))
                .collect(joining(", ", "INSERT INTO sales (store_id, qty, channel, dt) VALUES ", ""));
    }

    private static void changeSource(Fixture shop, Random random, String partitionedBy) {
        Fixture overwriting = shop.with("sessionProperties", "hive.insert_existing_partitions_behavior:OVERWRITE");
        String partition = "dt".equals(partitionedBy) ? "dt = DATE '" + day(random) + "'" : "channel = 'web'";
        switch (random.nextInt(6)) {
            case 0 -> (partitionedBy == null ? shop : overwriting).hive(insert(random));
            case 1 -> {
                if (partitionedBy == null) {
                    shop.replace("sales", "TABLE sales");
                } else {
                    overwriting.hive("INSERT INTO sales SELECT * FROM sales WHERE " + partition);
                }
            }
            case 2 -> shop.hive(partitionedBy == null ? insert(random) : "DELETE FROM sales WHERE " + partition);
            case 3 ->
                shop.replace(
                        "store",
                        "SELECT * FROM store WHERE store_id <> %1$d UNION ALL VALUES (%1$d, '%2$s')"
                                .formatted(1 + random.nextInt(5), random.nextBoolean() ? "east" : "west"));
            default -> shop.hive(insert(random));
        }
    }

    /** An action may be refused, since its range may cut a segment. It may not fail. */
    private static void act(Fixture shop, Random random) {
        LocalDate from = day(random);
        String action = List.of("build", "build", "refresh", "merge", "merge", "purge", "gc")
                .get(random.nextInt(7));
        Product.Outcome outcome = action.equals("gc")
                ? shop.attempt("gc")
                : shop.attempt(
                        action,
                        "shop",
                        "--from",
                        from.toString(),
                        "--to",
                        from.plusDays(1 + random.nextInt(4)).toString());
        assertThat(outcome.status()).as(outcome.err()).isIn(0, 2);
    }
}

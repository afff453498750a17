package io.trinokylin.testing;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.trinokylin.testing.Fixture.Mode;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** No change to the source gives a stale answer, and sync reads no more than it must. */
class SyncTest {
    private static final String FACT_ONLY = "SELECT channel, count(*), sum(qty) FROM sales GROUP BY 1";
    private static final String JOINED =
            "SELECT region, count(*) FROM sales JOIN store ON sales.store_id = store.store_id GROUP BY 1";

    private static Fixture daily(String name) {
        Fixture shop = new Fixture(name).shop();
        assertThat(shop.sourceRows("build", "shop", "--segment-size", "day")).isEqualTo(8);
        return shop;
    }

    private static void replaceStores(Fixture shop, String rows) {
        shop.replace(
                "store",
                "SELECT store_id, CAST(region AS varchar) region, CAST(tier AS varchar) tier FROM (" + rows
                        + ") t(store_id, region, tier)");
    }

    private static void assertSyncReads(Fixture shop, long rows) {
        assertThat(shop.attempt("status", "shop").status()).isEqualTo(1);
        shop.assertRight(JOINED);
        assertThat(shop.sourceRows("sync")).isEqualTo(rows);
        assertThat(shop.run("status", "shop")).contains("Current");
        shop.assertCube(FACT_ONLY);
        shop.assertCube(JOINED);
    }

    @Test
    void aQueryDependsOnlyOnItsOwnPartitionsAndLookups() {
        Fixture shop = daily("depends");
        shop.hive("INSERT INTO sales VALUES (1, 'web', 'z', 128, 1, DATE '2024-02-01')");
        shop.hive("INSERT INTO store VALUES (9, 'south', 'gold')");
        shop.assertCubeInBothModes("SELECT sum(qty) FROM sales WHERE dt <> DATE '2024-02-01'");
        shop.assertHive(FACT_ONLY, "partition dt=2024-02-01 of depends.sales has data that is new");
        shop.assertHive(
                JOINED.replace("GROUP", "WHERE dt = DATE '2024-02-02' GROUP"), "lookup depends.store has changed");
    }

    @Test
    void readsOnlyWhatChangedInTheFactTable() {
        Fixture shop = daily("fact_changes");
        assertThat(shop.json("sync")).isEmpty();
        shop.hive("INSERT INTO sales VALUES (1, 'web', 'z', 128, 1, DATE '2024-02-03'), (2, 'fax', 'z', 256, 1, NULL)");
        assertSyncReads(shop, 2);
        assertThat(shop.sourceRows("merge", "shop")).isZero();
        assertThat(shop.segments("shop")).containsExactly("2024-01-30/2024-02-04", "undated");

        shop.hive("INSERT INTO sales VALUES (2, 'web', 'late', 512, 1, DATE '2024-01-31')");
        assertSyncReads(shop, 1);

        List<Object> before = shop.json("segments", "shop").stream()
                .map(segment -> segment.get("bytes"))
                .toList();
        shop.overwrite("sales", "SELECT * FROM sales WHERE dt = DATE '2024-01-31'");
        assertThat(shop.json("jobs", shop.json("sync").getFirst().get("id").toString()))
                .singleElement()
                .satisfies(step -> {
                    assertThat(step.get("name")).asString().startsWith("Compare rewritten files");
                    assertThat(step.get("source_rows")).isEqualTo(3);
                });
        assertThat(shop.json("segments", "shop"))
                .extracting(segment -> segment.get("bytes"))
                .isEqualTo(before);

        // Once to compare it with what was there, and once to aggregate it.
        shop.overwrite("sales", "VALUES (3, 'web', 'q', 1024, 1, DATE '2024-02-01')");
        assertSyncReads(shop, 2);

        shop.hive("DELETE FROM sales WHERE dt = DATE '2024-02-02'");
        shop.assertCube(FACT_ONLY);
        assertSyncReads(shop, 0);
    }

    @Test
    void aLookupRebuildsOnlyTheSegmentsThatReferToItsChangedRows() {
        Fixture shop = daily("lookup_changes");
        replaceStores(shop, "SELECT * FROM store ORDER BY 1 DESC");
        assertSyncReads(shop, 0);
        replaceStores(shop, "TABLE store UNION ALL VALUES (5, 'new', 'gold')");
        assertSyncReads(shop, 0);
        replaceStores(shop, "SELECT store_id, if(store_id = 3, 'south', region), tier FROM store");
        assertSyncReads(shop, 2);
        replaceStores(shop, "TABLE store UNION ALL VALUES (9, 'found', 'gold')");
        assertSyncReads(shop, 3);
    }

    @Test
    void aJoinMayKeepItsAttributesAsBuilt() {
        Fixture shop = new Fixture("as_built").shop();
        shop.apply(Fixture.shopModel().replace("type: left", "type: left\n    attributes: as_built"));
        shop.run("build", "shop");
        List<List<Object>> built = shop.hive(JOINED);
        replaceStores(shop, "SELECT store_id, 'moved', tier FROM store");
        assertThat(shop.json("sync")).isEmpty();
        Fixture.assertSameRows("as built", shop.required(Mode.ADD_ON, JOINED), built);
        shop.run("refresh", "shop");
        shop.assertCube(JOINED);
    }

    @Test
    void rowsAppendedToAnUnpartitionedTableAreReadAlone() {
        Fixture shop = new Fixture("unpartitioned").shop();
        shop.replace("sales", "TABLE sales");
        shop.run("build", "shop", "--from", "2024-02-01", "--to", "2024-03-01");
        shop.assertCubeInBothModes("SELECT sum(qty) FROM sales WHERE dt >= DATE '2024-02-01'");
        shop.assertHive(FACT_ONLY, "rows are not built");
        assertSyncReads(shop, 3);
        shop.hive(
                "INSERT INTO sales VALUES (1, 'web', 'z', 128, 1, DATE '2024-01-31'), (1, 'web', 'z', 256, 1, DATE '2024-02-20'), (1, 'web', 'z', 512, 1, NULL)");
        assertSyncReads(shop, 3);
    }

    @Test
    void aGracePeriodLetsACheckStand() {
        Fixture shop = new Fixture("grace").shop();
        shop.apply(Fixture.shopModel() + "    grace_period: 1h\n");
        shop.run("build", "shop");
        List<List<Object>> checked = shop.required(Mode.ADD_ON, FACT_ONLY);
        shop.hive("INSERT INTO sales VALUES (1, 'web', 'z', 128, 1, DATE '2024-02-01')");
        Fixture.assertSameRows("within the grace period", shop.required(Mode.ADD_ON, FACT_ONLY), checked);
        shop.run("sync");
        shop.assertCube(FACT_ONLY);
    }

    @Test
    void settingsAndSchemasThatChangeValuesMakeSegmentsStale() {
        Fixture shop = daily("layouts");
        assertThatThrownBy(() -> shop.with("sessionProperties", "kylin.orc_use_column_names:true")
                        .required(Mode.ADD_ON, FACT_ONLY))
                .hasMessageContaining("Hive settings");
        shop.hive("ALTER TABLE sales ADD COLUMN note varchar");
        shop.assertCubeInBothModes(FACT_ONLY);
        // ORC maps columns by position, so this swaps their values.
        shop.hive("ALTER TABLE sales RENAME COLUMN channel TO was_channel");
        assertThat(shop.attempt("sync").err()).contains("Cube shop is broken: column channel of layouts.sales is gone");
        assertThat(shop.json("models")).extracting(model -> model.get("state")).containsExactly("BROKEN");
        shop.hive("ALTER TABLE sales RENAME COLUMN cust TO channel");
        shop.assertHive(FACT_ONLY, "not those of the build");
        assertSyncReads(shop, 8);
        assertThat(shop.json("models")).extracting(model -> model.get("state")).containsExactly("ONLINE");
    }

    @Test
    void growingAModelKeepsWhatIsBuilt() {
        Fixture shop = new Fixture("growing").shop();
        String model = Fixture.shopModel() + "    cuboids: [[channel]]\n";
        shop.apply(model);
        shop.run("build", "shop");
        model = model.replace("[[channel]]", "[[channel], [region, dt]]");
        shop.apply(model);
        assertThat(shop.sourceRows("build", "shop")).isZero();
        assertThat(shop.explain(Mode.ADD_ON, JOINED)).contains("cuboid=[region, dt]");

        model = model.replace("tier]", "tier, cust]")
                .replace("units: sum(qty)", "units: sum(qty)\n      most: max(qty)");
        shop.apply(model);
        shop.assertCube(FACT_ONLY);
        shop.assertHive("SELECT cust, max(qty) FROM sales GROUP BY 1", "has no built cuboid");
        assertThat(shop.sourceRows("build", "shop")).isEqualTo(8);
        shop.assertCube("SELECT cust, max(qty) FROM sales GROUP BY 1");

        String changed = shop.file(model.replace("max(qty)", "max(qty * 2)"));
        Product.Outcome refused = shop.attempt("apply", changed);
        assertThat(refused.status()).isEqualTo(2);
        assertThat(refused.err())
                .contains("Measure most in 1 segment of cube shop")
                .contains("--yes");
        shop.run("apply", "--yes", changed);
        shop.assertHive("SELECT max(qty * 2) FROM sales", "has no built cuboid");
        shop.run("apply", "--yes", shop.file(model.replace("partition:\n  column: dt\n", "")));
        assertThat(shop.segments("shop")).isEmpty();
    }

    @Test
    void segmentsMayHoldDifferentCuboids() {
        Fixture shop = new Fixture("per_segment").shop();
        shop.run("build", "shop", "--to", "2024-02-01", "--cuboid", "channel,dt");
        shop.run("build", "shop");
        shop.run("purge", "shop", "--to", "2024-02-01", "--cuboid", "channel");
        assertThat(shop.json("sync")).isEmpty();
        assertThat(shop.json("segments", "shop"))
                .extracting(segment -> segment.get("cuboids"))
                .containsExactly(14, 15);
        shop.assertCube(FACT_ONLY);
        assertThat(shop.explain(Mode.ADD_ON, FACT_ONLY))
                .containsPattern("cuboid=\\[\\w+, \\w+.*], \\[channel] segments");
        assertThat(shop.sourceRows("build", "shop")).isZero();
    }

    @Test
    void overlapsAreRefusedAndGapsAllowed() {
        Fixture shop = new Fixture("ranges").shop();
        shop.run("build", "shop", "--from", "2024-01-01", "--to", "2024-01-31");
        assertThat(shop.json("build", "shop", "--from", "2024-01-01", "--to", "2024-01-31"))
                .isEmpty();
        shop.run("build", "shop", "--from", "2024-02-02");
        for (List<String> command : List.of(
                List.of("build", "--from", "2024-01-15", "--to", "2024-02-01"),
                List.of("purge", "--from", "2024-01-15"),
                List.of("merge"),
                List.of("build", "--from", "2024-03-01T06:00"),
                List.of("build", "--from", "01/02/2024"),
                List.of("reserve", "--from", "2024-01-30", "--to", "2024-02-01"))) {
            assertThat(shop.attempt(Stream.concat(command.stream(), Stream.of("shop"))
                                    .toArray(String[]::new))
                            .status())
                    .as("%s", command)
                    .isEqualTo(2);
        }
        shop.run("reserve", "shop", "--from", "2024-01-31", "--to", "2024-02-02");
        assertThat(shop.json("sync")).isEmpty();
        shop.assertHive(FACT_ONLY, "has data that is new");
        assertThat(shop.json("build", "shop", "--dry-run"))
                .extracting(action -> action.get("action") + " " + action.get("from"))
                .containsExactly("build 2024-01-31");
        assertThat(shop.sourceRows("build", "shop")).isEqualTo(4);
        shop.assertCubeInBothModes(FACT_ONLY);
    }

    @Test
    void mergesAndExpiresByItself() {
        Fixture shop = new Fixture("housekeeping").shop();
        shop.hive("INSERT INTO sales VALUES (1, 'web', 'z', 128, 1, DATE '2023-01-05')");
        shop.apply(
                Fixture.shopModel()
                        + "    auto_merge: [month]\n    volatile_range: 1d\n    retention: 20d\n    settings: {segment_size: day}\n");
        shop.run("sync");
        assertThat(shop.segments("shop"))
                .containsExactly(
                        "2023-01-06/2024-01-30",
                        "2024-01-30/2024-02-01",
                        "2024-02-01/2024-02-02",
                        "2024-02-02/2024-02-03");
        shop.hive("INSERT INTO sales VALUES (1, 'web', 'z', 256, 1, DATE '2024-02-20')");
        shop.run("sync");
        assertThat(shop.segments("shop"))
                .containsExactly(
                        "2024-02-01/2024-02-02",
                        "2024-02-02/2024-02-03",
                        "2024-02-03/2024-02-20",
                        "2024-02-20/2024-02-21");
        assertThat(shop.json("sync")).isEmpty();
        shop.assertCube("SELECT sum(qty) FROM sales WHERE dt >= DATE '2024-02-01'");
        shop.assertRight(FACT_ONLY);
    }

    @Test
    void wholeSegmentsAnswerAnySpellingOfTheirRangeWithoutTheDimension() {
        Fixture days = new Fixture("whole_days");
        days.hive(
                "CREATE TABLE sales AS SELECT n % 2 kind, date_add('day', n % 5, DATE '2024-01-01') dt FROM UNNEST(sequence(1, 40)) t(n)");
        days.apply("{model: m, fact: $.sales, partition: {column: dt}, cubes: [{name: c, dimensions: [kind]}]}");
        days.run("build", "c", "--segment-size", "day");
        for (String range : List.of(
                "BETWEEN DATE '2024-01-02' AND DATE '2024-01-04'",
                "= DATE '2024-01-03'",
                "> DATE '2024-01-03'",
                "< DATE '2024-01-03'")) {
            days.assertCubeInBothModes("SELECT kind, count(*) FROM sales WHERE dt " + range + " GROUP BY 1");
        }
    }
}

package io.trinokylin.testing;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.trinokylin.testing.Fixture.Mode;
import java.util.List;
import org.junit.jupiter.api.Test;

/** A cube never shows a user more than Hive would, by any way in. */
class AccessTest {
    private static final String TOTAL = "SELECT channel, sum(qty) FROM sales GROUP BY 1";
    private static final String BY_REGION =
            "SELECT region, count(*) FROM sales JOIN store ON sales.store_id = store.store_id GROUP BY 1";
    private static final List<String> LISTINGS = List.of("models", "cubes", "cuboids", "segments", "jobs");

    private static Fixture built(String name, String catalog) {
        Fixture shop = new Fixture(name).shop();
        shop.run("build", "shop");
        return shop.on(catalog);
    }

    private static List<List<Object>> log(Fixture user) {
        return user.kylin(
                Mode.ADD_ON, "SELECT shape FROM kylin_system.queries WHERE fact = '%s.sales'".formatted(user.name));
    }

    private static void assertSeesListings(Fixture user, boolean sees) {
        for (String table : LISTINGS) {
            assertThat(user.kylin(
                                    Mode.ADD_ON,
                                    "SELECT * FROM kylin_system.%s WHERE project = '%s'".formatted(table, user.name))
                            .isEmpty())
                    .as(table)
                    .isEqualTo(!sees);
        }
        assertThat(log(user).isEmpty()).as("the log").isEqualTo(!sees);
    }

    private static void assertDenied(Fixture user, String sql) {
        for (Mode mode : Mode.values()) {
            assertThatThrownBy(() -> user.kylin(mode, sql)).hasMessageContaining("Access Denied");
            assertThatThrownBy(() -> user.required(mode, "EXPLAIN " + sql)).hasMessageContaining("Access Denied");
        }
    }

    private static List<List<Object>> viewColumns(Fixture user) {
        return user.kylin(
                Mode.ADD_ON,
                "SELECT column_name FROM information_schema.columns WHERE table_schema = 'kylin_models' AND table_name = '%s.shop'"
                        .formatted(user.name));
    }

    /** The unrestricted user goes first, so that every cache holds the whole answer. */
    @Test
    void fileBasedRulesHold() {
        Fixture shop = built("guarded", "secured");
        shop.run("--user", "test", "apply", shop.file(Fixture.shopModel() + "    grace_period: 1h\n"));
        String view = "SELECT sum(qty) FROM kylin_models.\"guarded.shop\"";
        shop.assertCubeInBothModes(BY_REGION);
        shop.assertCubeInBothModes(TOTAL);
        assertSeesListings(shop, true);
        assertThat(viewColumns(shop)).contains(List.of("qty"));

        for (String user : List.of("stranger", "no_qty")) {
            assertDenied(shop.with("user", user), TOTAL);
            assertDenied(shop.with("user", user), view);
            assertThat(viewColumns(shop.with("user", user))).isEmpty();
        }
        assertDenied(shop.with("user", "no_store"), BY_REGION);
        assertThat(viewColumns(shop.with("user", "no_store"))).isEmpty();
        for (Mode mode : Mode.values()) {
            Fixture.assertSameRows("no_store", shop.with("user", "no_store").required(mode, TOTAL), shop.hive(TOTAL));
            assertThat(shop.with("user", "web_only").required(mode, "SELECT sum(qty) FROM sales"))
                    .containsExactly(List.of(11L));
            assertThat(shop.with("user", "web_only").kylin(mode, view)).containsExactly(List.of(11L));
            assertThat(shop.with("user", "masked").kylin(mode, TOTAL)).containsExactly(List.of("hidden", 127L));
            assertThat(shop.with("user", "masked")
                            .kylin(mode, "SELECT DISTINCT channel FROM kylin_models.\"guarded.shop\""))
                    .containsExactly(List.of("hidden"));
        }
        for (String user : List.of("stranger", "no_qty", "no_store", "web_only", "masked")) {
            assertSeesListings(shop.with("user", user), false);
        }
        assertThatThrownBy(() -> shop.with("user", "web_only")
                        .kylin(Mode.ADD_ON, "CALL kylin_system.purge_cube(cube_name => 'shop', project => 'guarded')"))
                .hasMessageContaining("Cannot insert into table");
    }

    @Test
    void theLogHidesQueriesOnColumnsThatAUserMayNotRead() {
        Fixture shop = built("logged_secret", "secured");
        shop.hive("ALTER TABLE sales ADD COLUMN salary bigint");
        shop.kylin(Mode.ADD_ON, TOTAL);
        shop.kylin(Mode.ADD_ON, "SELECT sum(salary) FROM sales");
        Fixture.eventually("both are logged", () -> log(shop).size() == 2);
        assertThat(log(shop.with("user", "no_salary"))).hasSize(1).asString().doesNotContain("salary");
    }

    @Test
    void sqlStandardGrantsHold() {
        Fixture owner = built("granted", "standard");
        Fixture reader = owner.with("user", "reader");
        String purge = "CALL kylin_system.purge_cube(cube_name => 'shop', project => 'granted')";
        String view = "SELECT sum(qty) FROM kylin_models.\"granted.shop\"";
        owner.run("--user", "test", "refresh", "shop");
        owner.assertCubeInBothModes(BY_REGION);
        assertDenied(reader, TOTAL);

        owner.kylin(Mode.ADD_ON, "GRANT SELECT ON sales TO reader");
        reader.assertCubeInBothModes(TOTAL);
        assertDenied(reader, BY_REGION);
        assertDenied(reader, view);
        assertSeesListings(reader, false);

        owner.kylin(Mode.ADD_ON, "GRANT SELECT ON store TO reader");
        reader.assertCubeInBothModes(BY_REGION);
        assertThat(reader.required(Mode.ADD_ON, view)).isEqualTo(owner.kylin(Mode.ADD_ON, view));
        assertSeesListings(reader, true);
        assertThatThrownBy(() -> reader.kylin(Mode.ADD_ON, purge)).hasMessageContaining("Cannot insert into table");
        owner.kylin(Mode.ADD_ON, purge);
        assertThat(owner.json("jobs").getLast()).containsEntry("action", "PURGE");
    }
}

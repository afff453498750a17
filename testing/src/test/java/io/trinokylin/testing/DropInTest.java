package io.trinokylin.testing;

import static java.util.Locale.ENGLISH;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.trinokylin.builder.trino.Result;
import io.trinokylin.testing.Fixture.Mode;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.ValueSource;

/** What works on a Hive catalog works on a kylin one, with a built cube on the table. */
class DropInTest {
    private static final String TOTAL = "SELECT channel, sum(qty) FROM sales GROUP BY 1";

    private static Fixture built(String name) {
        Fixture shop = new Fixture(name).shop();
        shop.run("build", "shop");
        return shop;
    }

    @ParameterizedTest
    @EnumSource
    void writesViewsProceduresAndStatisticsWork(Mode mode) {
        Fixture shop = built("drop_in_" + mode.name().toLowerCase(ENGLISH));
        shop.required(mode, "CREATE TABLE totals AS SELECT channel, sum(qty) units FROM sales GROUP BY 1");
        Fixture.assertSameRows("a table made from a cube", shop.hive("TABLE totals"), shop.hive(TOTAL));
        shop.kylin(mode, "CREATE VIEW by_channel AS SELECT channel, sum(qty) units FROM sales GROUP BY 1");
        Fixture.assertSameRows("a view", shop.required(mode, "TABLE by_channel"), shop.hive(TOTAL));
        shop.required(mode, "ANALYZE sales");
        shop.kylin(mode, "COMMENT ON TABLE sales IS 'all of them'");
        shop.kylin(mode, "ALTER TABLE sales ADD COLUMN note varchar");
        shop.assertCube(mode, TOTAL);
        shop.assertRight("SHOW STATS FOR sales");
        shop.assertRight("SELECT * FROM \"sales$partitions\"");
        shop.assertRight("SELECT \"$path\", qty FROM sales WHERE channel = 'web'");
        shop.assertRight("SELECT count(*) FROM sales WHERE channel = 'web' AND \"$file_size\" > 0");
        assertThatThrownBy(() -> shop.kylin(mode, "DELETE FROM sales WHERE channel = 'web'"))
                .hasMessageContaining("transactional");
        shop.kylin(mode, "DELETE FROM sales WHERE dt = DATE '2024-01-31'");
        shop.kylin(mode, "INSERT INTO sales VALUES (1, 'fax', 'z', 128, 1, 'note', DATE '2024-03-01')");
        shop.kylin(
                mode,
                "CALL system.create_empty_partition('%s', 'sales', ARRAY['dt'], ARRAY['2024-04-01'])"
                        .formatted(shop.name));
        shop.assertRight(TOTAL);
        assertThat(shop.kylin(mode, "SELECT sum(qty) FROM sales")).containsExactly(List.of(249L));
    }

    /**
     * Without the add-on, the connector has taken the join before it learns that no cube answers, so it joins Hive's
     * rows itself.
     */
    @ParameterizedTest
    @ValueSource(strings = {"TEXTFILE", "JSON", "SEQUENCEFILE", "RCBINARY", "AVRO", "ORC", "PARQUET"})
    void aJoinThatFallsThroughReadsEveryFormatToItsEnd(String format) {
        Fixture shop = new Fixture("format_" + format.toLowerCase(ENGLISH)).shop();
        shop.hive("ALTER TABLE sales RENAME TO original");
        shop.hive("CREATE TABLE sales WITH (format = '%s') AS TABLE original".formatted(format));
        shop.apply(Fixture.shopModel());
        shop.run("build", "shop");
        shop.assertRight(
                "SELECT max(price), sum(if(qty > 1, qty)) FROM sales LEFT JOIN store ON sales.store_id = store.store_id");
    }

    @ParameterizedTest
    @EnumSource
    void aTransactionSeesItsOwnWrites(Mode mode) throws SQLException {
        Fixture shop = built("transaction_" + mode.name().toLowerCase(ENGLISH));
        try (Connection connection = shop.connect(mode, "kylin");
                Statement statement = connection.createStatement()) {
            connection.setAutoCommit(false);
            assertThat(Result.of(statement, "EXPLAIN SELECT sum(qty) FROM sales")
                            .texts()
                            .getFirst())
                    .contains("cube=shop");
            statement.execute("INSERT INTO sales VALUES (1, 'fax', 'z', 128, 1, DATE '2024-03-01')");
            assertThat(Result.of(statement, "EXPLAIN SELECT sum(qty) FROM sales WHERE dt < DATE '2024-03-01'")
                            .texts()
                            .getFirst())
                    .doesNotContain("cube=");
            connection.rollback();
        }
    }

    @Test
    void aRequiredPartitionFilterIsStillRequired() {
        Fixture shop =
                built("partition_filter").with("sessionProperties", "kylin.query_partition_filter_required:true");
        assertThatThrownBy(
                        () -> shop.with("extraCredentials", "kylin_task:guess").kylin(Mode.ADD_ON, TOTAL))
                .hasMessageContaining("does not know");
        for (Mode mode : Mode.values()) {
            assertThatThrownBy(() -> shop.kylin(mode, TOTAL)).hasMessageContaining("Filter required");
            shop.assertCube(mode, "SELECT sum(qty) FROM sales WHERE dt > DATE '2024-01-30' AND channel = 'web'");
        }
    }

    @Test
    void theBuildersTablesAreOutOfReach() {
        Fixture shop = built("hidden");
        shop.assertCubeInBothModes(TOTAL);
        assertThatThrownBy(() -> shop.kylin(Mode.ADD_ON, "TABLE kylin_build.files"))
                .hasMessageContaining("does not exist");
        assertThatThrownBy(() -> shop.kylin(Mode.ADD_ON, "CALL kylin_build.delete_garbage()"))
                .hasMessageContaining("Only cube-builder gc");
        assertThatThrownBy(() -> shop.with("extraCredentials", "kylin_task:guess")
                        .kylin(Mode.ADD_ON, "TABLE kylin_build.output"))
                .hasMessageContaining("does not know");
    }

    @Test
    void modelViewsAndSystemTablesAreListed() {
        Fixture shop = built("listed");
        assertThat(shop.kylin(Mode.ADD_ON, "SHOW TABLES FROM kylin_models")).contains(List.of("listed.shop"));
        assertThat(shop.kylin(Mode.ADD_ON, "DESCRIBE kylin_models.\"listed.shop\""))
                .map(row -> row.get(0) + " " + row.get(1))
                .containsExactly(
                        "store_id integer",
                        "channel varchar",
                        "cust varchar",
                        "qty bigint",
                        "price decimal(9,3)",
                        "dt date",
                        "store_store_id integer",
                        "region varchar",
                        "tier varchar");
        Map<String, Long> counts = Map.of("models", 1L, "cubes", 1L, "cuboids", 15L, "segments", 1L, "jobs", 1L);
        counts.forEach((table, count) -> assertThat(shop.kylin(
                        Mode.ADD_ON, "SELECT count(*) FROM kylin_system." + table + " WHERE project = 'listed'"))
                .containsExactly(List.of(count)));
    }
}

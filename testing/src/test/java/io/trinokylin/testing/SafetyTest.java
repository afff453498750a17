package io.trinokylin.testing;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowable;

import com.fasterxml.jackson.databind.ObjectMapper;
import io.trinokylin.builder.trino.Result;
import io.trinokylin.testing.Fixture.Mode;
import java.io.IOException;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.List;
import org.junit.jupiter.api.Test;

/** A cube never shows more than Hive would, and never anything else. */
class SafetyTest {
    private static final String TOTAL = "SELECT channel, sum(qty) FROM sales GROUP BY 1";

    @Test
    void aBuilderWhoSeesOnlyPartOfATableBuildsNothing() {
        Fixture shop = new Fixture("restricted_builder").shop();
        for (String user : List.of("web_only", "masked", "swapped")) {
            Product.Outcome build = shop.on("secured").attempt("--user", user, "build", "shop");
            assertThat(build.status()).isEqualTo(1);
            assertThat(build.out() + build.err()).contains("A row filter or a column mask on restricted_builder.sales");
            assertThat(shop.segments("shop")).isEmpty();
        }
        shop.on("secured").run("--user", "test", "build", "shop");
        shop.assertCube(TOTAL);
    }

    @Test
    void cubesStayOffWhereStorageIsOpenedAsEachUser() {
        Fixture shop = new Fixture("impersonated").shop();
        shop.run("build", "shop");
        shop.on("impersonating").assertHive(TOTAL, "hive.hdfs.impersonation.enabled opens storage as each user");
    }

    @Test
    void aRealTableInAReservedSchemaIsGuarded() {
        Fixture owner = Fixture.existing("kylin_models");
        owner.hive("CREATE SCHEMA kylin_models");
        try {
            owner.hive("CREATE TABLE secret AS SELECT 1 pin");
            assertThatThrownBy(
                            () -> owner.on("secured").with("user", "stranger").kylin(Mode.ADD_ON, "TABLE secret"))
                    .hasMessageContaining("Access Denied");
            assertThat(owner.on("secured").kylin(Mode.ADD_ON, "TABLE secret")).hasSize(1);
        } finally {
            owner.hive("DROP SCHEMA kylin_models CASCADE");
        }
    }

    @Test
    void aUserWhoSetsTheAddOnsPropertyGetsNoWrongRows() throws SQLException {
        Fixture shop = new Fixture("own_offer").shop();
        shop.apply(Fixture.shopModel() + "    table_indexes: [[channel]]\n");
        shop.run("build", "shop");
        shop.assertCubeInBothModes("SELECT DISTINCT channel FROM sales");
        String sql = "SELECT DISTINCT channel FROM sales";
        try (Connection connection = shop.connect(Mode.STOCK, "kylin");
                Statement statement = connection.createStatement()) {
            for (String offer : List.of("2 rows", "2 groups", "2 part")) {
                statement.execute("SET SESSION kylin.cube_offer = '" + offer + "'");
                assertThatThrownBy(() -> Result.of(statement, sql))
                        .hasMessageContaining("belongs to the planner add-on");
            }
        }

        // This is what the add-on of release 0.1.0 sends.
        Fixture older = shop.with("sessionProperties", "kylin.cube_offer:groups");
        Fixture.assertSameRows(sql, older.kylin(Mode.STOCK, sql), shop.hive(sql));
        assertThatThrownBy(() -> older.required(Mode.STOCK, sql)).hasMessageContaining("of different releases");
    }

    @Test
    void whereBothFailTheErrorIsTrinos() {
        Fixture shop = new Fixture("own_errors").shop();
        shop.run("build", "shop");
        for (String key : List.of(
                "10 / (length(channel) - 3)",
                "CAST(channel AS integer)",
                "date_parse(channel, '%Y')",
                "length(channel) * 4000000000000000000")) {
            String sql = "SELECT " + key + ", count(*) FROM sales GROUP BY 1";
            SQLException expected =
                    (SQLException) catchThrowable(() -> shop.hive(sql)).getCause();
            for (Mode mode : Mode.values()) {
                SQLException actual = (SQLException)
                        catchThrowable(() -> shop.kylin(mode, sql)).getCause();
                assertThat(actual.getErrorCode()).as(sql).isEqualTo(expected.getErrorCode());
                assertThat(actual.getMessage()).doesNotContain("channel_");
            }
        }
    }

    @Test
    void aHitsInputNamesTheColumnsThatItStandsFor() throws IOException, InterruptedException {
        Fixture shop = new Fixture("lineage").shop();
        shop.run("build", "shop");
        shop.required(
                Mode.ADD_ON,
                "SELECT region, sum(qty) AS traced FROM sales JOIN store ON sales.store_id = store.store_id GROUP BY 1");
        Object id = shop.hive(
                        "SELECT query_id FROM system.runtime.queries WHERE query LIKE 'SELECT region, sum(qty) AS traced%'")
                .getFirst()
                .getFirst();
        try (HttpClient http = HttpClient.newHttpClient()) {
            String info = http.send(
                            HttpRequest.newBuilder(Servers.ADD_ON.url().resolve("/v1/query/" + id))
                                    .header("X-Trino-User", "test")
                                    .build(),
                            HttpResponse.BodyHandlers.ofString())
                    .body();
            assertThat(new ObjectMapper()
                            .readTree(info)
                            .at("/inputs/0/connectorInfo/columns")
                            .toString())
                    .isEqualTo(
                            "{\"lineage.sales\":[\"qty\",\"store_id\"],\"lineage.store\":[\"region\",\"store_id\"]}");
        }
    }

    @Test
    void anOversizedRollUpFailsAlone() {
        Fixture wide = new Fixture("oversized");
        wide.hive("CREATE TABLE sales AS SELECT orderkey, partkey FROM tpch.tiny.lineitem");
        wide.apply("{model: m, fact: $.sales, cubes: [{name: c, dimensions: [orderkey, partkey]}]}");
        wide.run("build", "c");
        String sql = "SELECT orderkey, partkey, count(*) FROM sales GROUP BY 1, 2 HAVING count(*) > 1";
        assertThatThrownBy(() -> wide.with("sessionProperties", "query_max_memory_per_node:500kB")
                        .required(Mode.ADD_ON, sql))
                .hasMessageContaining("exceeded per-node memory limit");
        wide.assertCube(sql);
        wide.on("cramped").assertCube(sql);
        wide.on("cramped")
                .assertCube(
                        "SELECT partkey, count(DISTINCT orderkey) FROM sales GROUP BY 1 ORDER BY 2 DESC, 1 LIMIT 5");
    }

    @Test
    void explainRunsNothing() {
        Fixture shop = new Fixture("only_explained").shop();
        assertThat(shop.attempt("explain", "--schema", shop.name, "ANALYZE DELETE FROM sales")
                        .err())
                .contains("mismatched input 'DELETE'");
        assertThat(shop.hive("TABLE sales")).hasSize(8);
    }
}

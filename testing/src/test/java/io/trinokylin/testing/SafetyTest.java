package io.trinokylin.testing;

import static java.util.Locale.ENGLISH;
import static java.util.stream.Collectors.toSet;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.google.common.collect.Sets;
import com.google.common.io.MoreFiles;
import com.google.common.io.RecursiveDeleteOption;
import io.trinokylin.builder.trino.Result;
import io.trinokylin.testing.Fixture.Mode;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.Arrays;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** A cube never shows more than Hive would, and never anything else. */
class SafetyTest {
    private static final String TOTAL = "SELECT channel, sum(qty) FROM sales GROUP BY 1";

    @Test
    void aBuilderWhoSeesOnlyPartOfATableBuildsNothing() {
        Fixture shop = new Fixture("restricted_builder").shop();
        for (String user : List.of("web_only", "masked")) {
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

    /** The damage that storage can do to a file. */
    enum Damage {
        FLIP_A_BIT,
        TRUNCATE,
        DELETE
    }

    @ParameterizedTest
    @EnumSource
    void aDamagedSegmentFailsOneQueryAndIsThenRebuilt(Damage damage) throws IOException {
        Set<Path> before = cuboidFiles();
        Fixture shop = new Fixture("damaged_" + damage.name().toLowerCase(ENGLISH)).shop();
        shop.run("build", "shop");
        for (Path file : Sets.difference(cuboidFiles(), before)) {
            byte[] bytes = Files.readAllBytes(file);
            bytes[bytes.length / 9] ^= 1;
            switch (damage) {
                case FLIP_A_BIT -> Files.write(file, bytes);
                case TRUNCATE -> Files.write(file, Arrays.copyOf(bytes, bytes.length / 9));
                case DELETE -> Files.delete(file);
            }
        }
        assertThatThrownBy(() -> shop.kylin(Mode.ADD_ON, TOTAL))
                .hasMessageContaining("Cannot read cuboid file")
                .hasMessageContaining("sync rebuilds it");
        shop.assertHive(TOTAL, "not built");
        assertThat(shop.attempt("status").out()).contains("a file is damaged");
        shop.run("sync");
        shop.assertCube(TOTAL);
    }

    @Test
    void aDamagedDictionaryIsRebuiltWithTheSegmentsThatUsedIt() throws IOException, SQLException {
        Fixture shop = new Fixture("damaged_dictionary").shop();
        shop.apply(Fixture.shopModel() + "      buyers: count(DISTINCT cust)\n");
        String buyers = "SELECT count(DISTINCT cust) FROM sales";
        shop.run("build", "shop", "--segment-size", "month");
        try (Connection store = DriverManager.getConnection("jdbc:sqlite:" + Servers.HOME.resolve("store.db"));
                Statement statement = store.createStatement()) {
            List<String> directories = Result.of(
                            statement,
                            "SELECT directory FROM directory_uses JOIN cubes ON user_id LIKE id || '/%' WHERE project = 'damaged_dictionary'")
                    .texts();
            assertThat(directories).isNotEmpty();
            for (String directory : directories) {
                MoreFiles.deleteDirectoryContents(
                        Servers.HOME.resolve("data/cubes").resolve(directory), RecursiveDeleteOption.ALLOW_INSECURE);
            }
        }
        shop.assertCube(buyers);
        shop.hive(
                "INSERT INTO sales SELECT store_id, channel, cust, qty, price, DATE '2024-03-01' FROM sales UNION ALL VALUES (1, 'web', 'new', 1, 1, DATE '2024-03-01')");
        assertThat(shop.attempt("sync").err()).contains("Cannot read cuboid file");
        shop.run("build", "shop", "--from", "2024-03-01", "--to", "2024-04-01");
        shop.assertRight(buyers);
        assertThat(shop.attempt("merge", "shop").err()).contains("is damaged");
        shop.run("sync");
        shop.run("merge", "shop");
        shop.assertCube(buyers);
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
    }

    @Test
    void explainRunsNothing() {
        Fixture shop = new Fixture("only_explained").shop();
        assertThat(shop.attempt("explain", "--schema", shop.name, "ANALYZE DELETE FROM sales")
                        .status())
                .isNotZero();
        assertThat(shop.hive("TABLE sales")).hasSize(8);
    }

    private static Set<Path> cuboidFiles() throws IOException {
        try (Stream<Path> files = Files.walk(Files.createDirectories(Servers.HOME.resolve("data/cubes")))) {
            return files.filter(file -> file.toString().endsWith(".parquet")).collect(toSet());
        }
    }
}

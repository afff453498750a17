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
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.parallel.Isolated;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** A fault of the storage, or of one partition, costs no answer and no work that it need not. */
@Isolated("It tells its files by what appears in the storage location")
class DamageTest {
    private static final String TOTAL = "SELECT channel, sum(qty) FROM sales GROUP BY 1";
    private static final String JOINED =
            "SELECT region, count(*) FROM sales JOIN store ON sales.store_id = store.store_id GROUP BY 1";

    /** The damage that storage can do to a file. */
    enum Damage {
        FLIP_A_BIT,
        TRUNCATE,
        DELETE;

        void to(Set<Path> files) throws IOException {
            for (Path file : files) {
                byte[] bytes = Files.readAllBytes(file);
                bytes[bytes.length / 9] ^= 1;
                switch (this) {
                    case FLIP_A_BIT -> Files.write(file, bytes);
                    case TRUNCATE -> Files.write(file, Arrays.copyOf(bytes, bytes.length / 9));
                    case DELETE -> Files.delete(file);
                }
            }
        }
    }

    /** Builds the shop's cube, and returns its files. */
    private static Set<Path> build(Fixture shop) throws IOException {
        Set<Path> before = cuboidFiles();
        shop.run("build", "shop");
        return Set.copyOf(Sets.difference(cuboidFiles(), before));
    }

    private static Set<Path> cuboidFiles() throws IOException {
        try (Stream<Path> files = Files.walk(Files.createDirectories(Servers.HOME.resolve("data/cubes")))) {
            return files.filter(file -> file.toString().endsWith(".parquet")).collect(toSet());
        }
    }

    private static void awaitCube(Fixture shop) {
        Fixture.eventually(
                "the cube answers again", () -> shop.explain(Mode.ADD_ON, TOTAL).contains("cube="));
        shop.assertCube(TOTAL);
    }

    @ParameterizedTest
    @EnumSource
    void aDamagedSegmentFailsNoQueryAndIsRebuilt(Damage damage) throws IOException {
        Fixture shop = new Fixture("damaged_" + damage.name().toLowerCase(ENGLISH)).shop();
        damage.to(build(shop));
        shop.assertHive(TOTAL, "Cannot read cuboid file");
        assertThat(shop.attempt("status").out()).contains("a file is damaged");
        shop.run("sync");
        shop.assertCube(TOTAL);
    }

    @Test
    void damageToAFileInUseFailsOneQuery() throws IOException {
        Fixture shop = new Fixture("damaged_in_use").shop().on("cramped");
        Set<Path> files = build(shop);
        String counts = "SELECT channel, count(*) FROM sales GROUP BY 1";
        shop.assertCube(counts);
        Damage.FLIP_A_BIT.to(files);
        assertThatThrownBy(() -> shop.kylin(Mode.ADD_ON, counts)).hasMessageContaining("Cannot read cuboid file");
        Fixture.eventually(
                "the coordinator has verified the file",
                () -> !shop.explain(Mode.ADD_ON, counts).contains("cube="));
        shop.assertRight(counts);
        shop.run("sync");
        shop.assertCube(TOTAL);
    }

    @Test
    void filesThatComeBackAreNotRebuilt() throws IOException {
        Fixture shop = new Fixture("remounted").shop();
        Set<Path> files = build(shop);
        List<Map<String, Object>> segments = shop.json("segments", "shop");
        for (Path file : files) {
            Files.move(file, Path.of(file + ".away"));
        }
        shop.assertHive(TOTAL, "Cannot read cuboid file");
        for (Path file : files) {
            Files.move(Path.of(file + ".away"), file);
        }
        awaitCube(shop);
        assertThat(shop.json("sync")).isEmpty();
        assertThat(shop.json("segments", "shop")).isEqualTo(segments);
    }

    @Test
    void aNodeWithTheWrongLocationCondemnsNothing() throws IOException {
        Fixture shop = new Fixture("misplaced").shop();
        build(shop);
        shop.on("misplaced").assertHive(TOTAL, "Cannot read cuboid file");
        shop.assertCubeInBothModes(TOTAL);
        assertThat(shop.json("sync")).isEmpty();
    }

    @Test
    void onlyRefreshReplacesAsBuiltAttributes() throws IOException {
        Fixture shop = new Fixture("kept_as_built").shop();
        shop.apply(Fixture.shopModel().replace("type: left", "type: left\n    attributes: as_built"));
        build(shop);
        List<List<Object>> built = shop.hive(JOINED);
        shop.replace("store", "SELECT store_id, CAST('moved' AS varchar) region, tier FROM store");
        shop.overwrite("sales", "SELECT * FROM sales WHERE dt = DATE '2024-01-31'");
        shop.run("sync");
        Fixture.assertSameRows("after a compaction", shop.required(Mode.ADD_ON, JOINED), built);

        shop.overwrite("sales", "VALUES (3, 'web', 'q', 1024, 1, DATE '2024-02-01')");
        List<Map<String, Object>> segments = shop.json("segments", "shop");
        assertThat(shop.attempt("sync").err())
                .contains("as_built", "cube-builder refresh shop --from 2024-01-30 --to 2024-02-03");
        assertThat(shop.json("segments", "shop")).isEqualTo(segments);

        Set<Path> before = cuboidFiles();
        shop.run("refresh", "shop");
        Damage.DELETE.to(Sets.difference(cuboidFiles(), before));
        shop.assertHive(TOTAL, "Cannot read cuboid file");
        segments = shop.json("segments", "shop");
        assertThat(shop.attempt("sync").err()).contains("a file is damaged", "as_built");
        assertThat(shop.json("segments", "shop")).isEqualTo(segments);
        shop.run("refresh", "shop");
        shop.assertCube(JOINED);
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

    /** Returns the shop with an external fact table, whose partitions may be anywhere. */
    private static Fixture external(String name) {
        Fixture shop = new Fixture(name).shop();
        shop.hive("ALTER TABLE sales RENAME TO managed");
        shop.hive(
                "CREATE TABLE sales WITH (partitioned_by = ARRAY['dt'], external_location = 'local:///external/%s') AS TABLE managed"
                        .formatted(name));
        return shop;
    }

    @Test
    void aBadOldPartitionStopsNoOtherRange() throws IOException {
        Fixture shop = external("bad_partition");
        String recent = "SELECT sum(qty) FROM sales WHERE dt >= DATE '2024-01-01'";
        shop.hive("INSERT INTO sales VALUES (1, 'web', 'z', 128, 1, DATE '2019-05-05')");
        Path directory = Servers.HOME.resolve("data/external/bad_partition/dt=2019-05-05");
        Path away = Files.move(directory, Servers.HOME.resolve("var/bad_partition"));
        Files.writeString(Files.createDirectories(directory).resolve("broken"), "not ORC at all");

        shop.run("build", "shop", "--from", "2024-02-01");
        assertThat(shop.attempt("sync", "--segment-size", "year").status()).isEqualTo(1);
        shop.assertCube(recent);

        MoreFiles.deleteRecursively(directory, RecursiveDeleteOption.ALLOW_INSECURE);
        shop.hive("INSERT INTO sales VALUES (1, 'web', 'z', 256, 1, DATE '2024-03-01')");
        shop.run("build", "shop", "--from", "2024-03-01");
        Product.Outcome sync = shop.attempt("sync");
        assertThat(sync.status()).isZero();
        assertThat(sync.err()).contains("Partition dt=2019-05-05 cannot be read");
        assertThat(shop.attempt("status").out()).contains("dt=2019-05-05");
        assertThat(shop.attempt("build", "shop", "--from", "2019-01-01", "--to", "2020-01-01")
                        .status())
                .isEqualTo(1);
        shop.assertCube(recent);
        shop.apply(Fixture.shopModel().replace("column: dt", "column: dt\n  start: 2024-01-01"));
        assertThat(shop.run("status")).contains("Current");

        Files.move(away, directory);
        shop.apply(Fixture.shopModel());
        shop.run("sync");
        shop.assertCube(TOTAL);
    }

    @Test
    void twoPartitionsMayShareADirectory() {
        Fixture shop = external("one_location");
        shop.hive(
                "CALL system.register_partition('one_location', 'sales', ARRAY['dt'], ARRAY['2024-02-09'], 'local:///external/one_location/dt=2024-01-31')");
        shop.run("build", "shop");
        shop.assertCube(TOTAL);
        shop.hive("CALL system.unregister_partition('one_location', 'sales', ARRAY['dt'], ARRAY['2024-02-09'])");
        shop.assertRight(TOTAL);
    }
}

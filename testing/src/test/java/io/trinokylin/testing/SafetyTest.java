package io.trinokylin.testing;

import static java.util.Locale.ENGLISH;
import static java.util.stream.Collectors.toSet;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.google.common.collect.Sets;
import io.trinokylin.testing.Fixture.Mode;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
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

    private static Set<Path> cuboidFiles() throws IOException {
        try (Stream<Path> files = Files.walk(Files.createDirectories(Servers.HOME.resolve("data/cubes")))) {
            return files.filter(file -> file.toString().endsWith(".parquet")).collect(toSet());
        }
    }
}

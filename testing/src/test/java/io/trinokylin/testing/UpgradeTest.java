package io.trinokylin.testing;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.net.URISyntaxException;
import java.nio.file.FileSystem;
import java.nio.file.FileSystems;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.sql.SQLException;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** A home that release 0.1.0 wrote, by format1/write.sh, opens whole. */
@RunsBesideOthers
class UpgradeTest {
    private static final String LATE = "SELECT sum(v) FROM old.late";
    private static final String SALES =
            "SELECT region, avg(price), stddev(qty), min(buyer), count(DISTINCT buyer) FROM old.sales LEFT JOIN old.store ON store_id = id GROUP BY 1";
    private static final String RANK = "SELECT approx_percentile(qty, %s) FROM old.sales";

    private static Product unpack() throws IOException, URISyntaxException {
        Product product = Product.empty(
                Path.of(System.getProperty("trino-kylin.product")),
                Path.of("target/homes/format1").toAbsolutePath());
        try (FileSystem zip = FileSystems.newFileSystem(Path.of(
                        UpgradeTest.class.getResource("format1/home.zip").toURI()));
                Stream<Path> files = Files.walk(zip.getPath("/"))) {
            for (Path file : files.toList()) {
                Path copy = product.home().resolve(file.toString().substring(1));
                if (Files.isDirectory(file)) {
                    Files.createDirectories(copy);
                } else {
                    Files.setLastModifiedTime(Files.copy(file, copy), FileTime.fromMillis(1_700_000_000_000L));
                }
            }
        }
        return product;
    }

    private static long rank(OwnServer home, double fraction) throws SQLException {
        return (long) home.query("kylin", "required", RANK.formatted(fraction))
                .getFirst()
                .getFirst();
    }

    @Test
    void everythingOpensAndTheShortSegmentIsMended() throws IOException, URISyntaxException, SQLException {
        Product product = unpack();
        assertThat(product.run("sync").err()).contains("Run cube-builder migrate");
        OwnServer.configureJvm(product, OwnServer.SHORT_LIVED);
        assertThat(product.run("migrate").output())
                .contains("format 2")
                .containsOnlyOnce("answers no query")
                .contains("[2024-01-01, 2024-02-01) of cube late");
        try (OwnServer home = new OwnServer(product)) {
            assertThat(home.run("jobs")).contains("SYNC", "FINISHED");
            assertThat(home.run("settings")).containsPattern("segment_size +month");
            assertThat(home.query("kylin", "required", "SELECT fact FROM kylin_system.queries"))
                    .contains(List.of("old.late"));
            home.assertHive(LATE);

            home.assertCube(SALES);
            home.assertCube("SELECT buyer, sum(qty) FROM old.sales GROUP BY 1 ORDER BY 2 DESC, 1 LIMIT 5");
            assertThat((long) home.query("kylin", "required", "SELECT approx_distinct(qty) FROM old.sales")
                            .getFirst()
                            .getFirst())
                    .isBetween(3700L, 4300L);
            assertThat(rank(home, 0.5)).isBetween(1930L, 2070L).isEqualTo(rank(home, 0.5));
            assertThatThrownBy(() -> rank(home, 0.999)).hasMessageContaining("cube_usage is required");
            assertThat(home.product().run("status").out())
                    .contains("late", "ranks")
                    .doesNotContain("sales");

            home.hive("INSERT INTO old.sales VALUES (1, 'new', 2000, 7, DATE '2024-02-05')");
            home.run("sync");
            home.run("merge", "sales");
            home.assertCube(LATE);
            home.assertCube(SALES);
            assertThat(rank(home, 0.999)).isBetween(3994L, 3999L);
            assertThat(home.run("status")).contains("Current");
        }
    }
}

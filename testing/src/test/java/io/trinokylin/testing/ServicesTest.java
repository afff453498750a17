package io.trinokylin.testing;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledIfSystemProperty;

/** The main job on real metastores and storage. */
@EnabledIfSystemProperty(named = "services", matches = "true", disabledReason = "bin/soak runs it")
class ServicesTest {
    private static final int PORT = 21_300;

    @Test
    void metastore4AndHdfs() throws IOException {
        String hdfs = "hdfs://127.0.0.1:" + PORT;
        MainJob job = job("hdfs", PORT + 1, hdfs + "/cubes");
        Path var = job.builder().home().resolve("var");
        try (Service _ = Hadoop.hdfs(var, PORT);
                Service _ = Hadoop.metastore4(var, PORT + 1, hdfs + "/warehouse", Map.of());
                Product.Server _ = job.builder().serve(false)) {
            job.build();
            job.changeAndSync();
            assertWatchFollows(job, "2s");
        }
    }

    @Test
    void metastore3TellsWatchOfChanges() throws IOException {
        String data = "file:" + Path.of("target/homes/events/data").toAbsolutePath();
        MainJob job = job("events", PORT + 2, data + "/cubes");
        try (Service _ = Hadoop.metastore3(job.builder().home().resolve("var"), PORT + 2, data + "/warehouse");
                Product.Server _ = job.builder().serve(false)) {
            job.build();
            assertWatchFollows(job, "1d");
        }
    }

    /** The first change is there when the watch starts, so its first round has ended before the second is made. */
    private static void assertWatchFollows(MainJob job, String interval) {
        job.insert();
        try (Product.Running watch = job.start("watch", "--interval", interval)) {
            watch.awaitOutput(Pattern.compile("(sync of cube c, finished)"));
            job.insert();
            Fixture.eventually(
                    "the cube is current", () -> job.start("status").await().status() == 0);
            job.assertCube();
            watch.close();
            assertThat(watch.await().err()).doesNotContain("events cannot be read");
        }
    }

    private static MainJob job(String name, int metastorePort, String location) throws IOException {
        Product product = Product.empty(
                Path.of(System.getProperty("checkout"), "target/trino-kylin"),
                Path.of("target/homes", name).toAbsolutePath());
        product.run("models").output();
        Files.delete(product.home().resolve("etc/catalog/kylin.properties"));
        Files.writeString(
                product.home().resolve("etc/catalog/hive.properties"), """
            connector.name=kylin
            hive.metastore.uri=thrift://127.0.0.1:%d
            fs.hadoop.enabled=true
            kylin.metadata.url=jdbc:sqlite:${ENV:TRINO_KYLIN_HOME}/store.db
            kylin.storage.location=%s""".formatted(metastorePort, location));
        return new MainJob(product, Map.of(), List.of());
    }
}

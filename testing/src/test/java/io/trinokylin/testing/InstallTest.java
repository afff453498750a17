package io.trinokylin.testing;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.File;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledIfSystemProperty;

/**
 * The packages, installed as the image installs them, and run with the compose file's configuration as plain processes.
 */
@EnabledIfSystemProperty(named = "services", matches = "true", disabledReason = "bin/soak runs it")
class InstallTest {
    private static final int PORT = 21_320;
    private static final String STORE_PASSWORD = "store-hush-hush";
    private static final Path CHECKOUT = Path.of(System.getProperty("checkout"));
    private static final Path ROOT = Path.of("target/homes/installed").toAbsolutePath();

    private final Postgres postgres = new Postgres();
    private final Map<String, String> environment = Map.of(
            "PATH",
            Path.of(Hadoop.JAVA).getParent() + File.pathSeparator + System.getenv("PATH"),
            "AWS_ACCESS_KEY_ID",
            S3.ACCESS_KEY,
            "AWS_SECRET_ACCESS_KEY",
            S3.SECRET_KEY,
            "S3_ENDPOINT",
            "http://127.0.0.1:" + PORT,
            "METASTORE_URI",
            "thrift://127.0.0.1:" + (PORT + 4),
            "KYLIN_STORE_URL",
            postgres.url().replaceFirst("\\?.*", ""),
            "KYLIN_STORE_PASSWORD",
            STORE_PASSWORD,
            "TRINO_URL",
            "http://127.0.0.1:" + (PORT + 5));

    @Test
    void theMainJobRunsAndNoSecretIsWrittenDown() throws IOException {
        Product.empty(ROOT, ROOT);
        Files.createDirectories(ROOT);
        // No archive of Trino's server is published for this release, so it is put together from its parts.
        shell("""
            mkdir -p trino/plugin opt home/etc
            cp -r "$1/target/trino-kylin/lib" trino && rm trino/lib/trino-kylin-server-*.jar
            cp -r "$1/target/trino-kylin/plugin/tpch" trino/plugin
            tar --extract --file "${2%:*}" --directory trino && tar --extract --file "${2#*:}" --directory trino
            printf 'main-class=io.trino.server.TrinoServer\\nprocess-name=trino-server\\n' > trino/bin/launcher.properties
            cp -r "$1/docker/etc/catalog" home/etc
            cp "$1/docker/metastore/core-site.xml" .
            touch "$1/target/trino-kylin/.built" && "$1/bin/package"
            "$1/docker/install.sh" "$1/target/packages" trino opt""", Hadoop.classPath(ROOT, "launcher"));
        MainJob job = new MainJob(
                new Product(ROOT.resolve("opt/trino-kylin"), ROOT.resolve("home")),
                environment,
                List.of("--server", environment.get("TRINO_URL")));
        postgres.start();
        try (Service _ = S3.start(ROOT, PORT);
                Service _ = Hadoop.metastore4(ROOT, PORT + 4, "s3://lake/warehouse", environment);
                Service _ = node("coordinator", PORT + 5);
                Service _ = node("worker", PORT + 6)) {
            Fixture.eventually(
                    "the worker has joined",
                    () -> job.start("sql", "SELECT 'nodes: ' || CAST(count(*) AS varchar) FROM system.runtime.nodes")
                            .await()
                            .out()
                            .contains("nodes: 2"));
            job.build();
            job.changeAndSync();
            assertThat(job.run("sql", "EXPLAIN ANALYZE VERBOSE " + MainJob.QUERY))
                    .contains("cube=c");
            postgres.stop();
            assertThat(job.start("cubes").await().err()).contains("Cannot use the PostgreSQL store");
            assertThat(job.run("sql", MainJob.QUERY)).contains("PERU");
            postgres.start();
        } finally {
            postgres.stop();
        }
        try (Stream<Path> files = Files.walk(ROOT)) {
            List<Path> logs = files.filter(file -> file.toString().matches(".*\\.(out|err|log)")
                            && !file.getFileName().toString().matches("(s3|metastore)\\..*"))
                    .toList();
            assertThat(logs)
                    .contains(ROOT.resolve("coordinator.err"))
                    .allSatisfy(log -> assertThat(log)
                            .content(StandardCharsets.ISO_8859_1)
                            .doesNotContain(STORE_PASSWORD, S3.SECRET_KEY));
        }
    }

    private void shell(String script, String argument) throws IOException {
        Service.start(
                        ROOT,
                        "shell",
                        environment,
                        List.of("bash", "-euc", script, "bash", CHECKOUT.toString(), argument))
                .running()
                .await()
                .output();
    }

    /** The two files beside the mounted ones stand for the image's own. */
    private Service node(String name, int port) throws IOException {
        shell("""
            mkdir "$2" && cp -r "$1/docker/etc" "$2" && cp "$1/etc/jvm.config" "$2/etc"
            printf 'node.environment=test\\nnode.bind-ip=127.0.0.1\\nnode.internal-address=127.0.0.1\\nplugin.dir=%s\\n' "$PWD/trino/plugin" > "$2/etc/node.properties"
            """, name);
        Map<String, String> own = new HashMap<>(environment);
        own.put("TRINO_COORDINATOR", Boolean.toString(name.equals("coordinator")));
        Path config = ROOT.resolve(name + "/etc/config.properties");
        Files.writeString(config, Files.readString(config).replace("port=8080", "port=" + port));

        return Service.start(
                        ROOT,
                        name,
                        own,
                        List.of(
                                ROOT.resolve("trino/bin/launcher").toString(),
                                "run",
                                "--etc-dir",
                                ROOT.resolve(name + "/etc").toString(),
                                "--data-dir",
                                ROOT.resolve(name + "/data").toString()))
                .listeningOn(port);
    }
}

package io.trinokylin.testing;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.hash.Hashing;
import java.io.File;
import java.io.IOException;
import java.nio.file.FileSystem;
import java.nio.file.FileSystems;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Base64;
import java.util.List;
import java.util.Map;
import java.util.function.BiFunction;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Servers that are not set up as {@code serve} sets them up. */
@RunsBesideOthers
class ServerOptionsTest {
    private static final String KEY = "0123456789abcdef0123456789abcdef";

    @Test
    void theBuilderLogsInOverTlsAndTheAddOnCanBeSwitchedOff(@TempDir Path directory) throws IOException {
        Fixture shop = new Fixture("over_tls").shop();
        Path keys = Certificates.forLoopback(directory);
        int port = Postgres.freePort();
        Product node = Cluster.node("tls", """
            kylin.planner.enabled=false
            internal-communication.shared-secret=%s
            http-server.https.enabled=true
            http-server.https.port=%d
            http-server.https.keystore.path=%s
            http-server.https.keystore.key=%s
            http-server.authentication.type=JWT
            http-server.authentication.jwt.key-file=%s""".formatted(
                KEY,
                port,
                keys,
                Certificates.PASSWORD,
                Files.writeString(directory.resolve("hmac"), Base64.getEncoder().encodeToString(KEY.getBytes(UTF_8)))));
        Files.writeString(
                node.home().resolve("etc/connection.properties"),
                "user=builder\naccessToken=${ENV:TOKEN}\nSSLTrustStorePath=%s\nSSLTrustStorePassword=%s"
                        .formatted(keys, Certificates.PASSWORD));
        BiFunction<String, List<String>, Product.Outcome> run = (token, command) -> node.start(
                        Map.of("TOKEN", token),
                        Stream.concat(
                                        Stream.of("--server", "https://127.0.0.1:" + port, "--project", shop.name),
                                        command.stream())
                                .toArray(String[]::new))
                .await();
        try (Product.Server _ = node.serve(false)) {
            String forged = token("another key");
            Product.Outcome refused = run.apply(forged, List.of("build", "shop"));
            assertThat(refused.status()).isEqualTo(1);
            assertThat(refused.err()).contains("Authentication failed").doesNotContain(forged, Certificates.PASSWORD);

            run.apply(token(KEY), List.of("build", "shop")).output();
            String joined =
                    "SELECT region, sum(if(channel = 'web', qty)) FROM sales JOIN store ON sales.store_id = store.store_id GROUP BY 1";
            shop.assertCube(joined);
            assertThat(run.apply(token(KEY), List.of("explain", "--schema", shop.name, joined))
                            .out())
                    .contains("Without the planner add-on");
        }
    }

    private static String token(String key) {
        Base64.Encoder base64 = Base64.getUrlEncoder().withoutPadding();
        String signed = base64.encodeToString("{\"alg\":\"HS256\"}".getBytes(UTF_8)) + "."
                + base64.encodeToString("{\"sub\":\"builder\"}".getBytes(UTF_8));
        return signed + "."
                + base64.encodeToString(Hashing.hmacSha256(key.getBytes(UTF_8))
                        .hashString(signed, UTF_8)
                        .asBytes());
    }

    @Test
    void theAddOnRefusesAnotherTrino(@TempDir Path directory) throws IOException {
        Path main = Files.copy(
                Servers.PRODUCT.resolve("lib/io.trino.trino-main-483.jar"), directory.resolve("trino-main.jar"));
        try (FileSystem jar = FileSystems.newFileSystem(main)) {
            Files.writeString(
                    jar.getPath("META-INF/MANIFEST.MF"), "Manifest-Version: 1.0\nImplementation-Version: 476\n");
        }
        String classPath = String.join(
                File.pathSeparator, main.toString(), Servers.PRODUCT + "/lib/*", Servers.PRODUCT + "/add-on/*");
        Product.Outcome start = Service.start(
                        directory, "server", Hadoop.JAVA, "-cp", classPath, "io.trinokylin.planner.KylinServer")
                .running()
                .await();
        assertThat(start.status()).isEqualTo(100);
        assertThat(start.err()).contains("built for Trino 483, and cannot run in Trino 476");
    }
}

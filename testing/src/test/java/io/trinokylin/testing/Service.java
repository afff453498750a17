package io.trinokylin.testing;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.net.InetAddress;
import java.net.Socket;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.regex.Pattern;

/** A server that a test runs as a child process, on loopback. */
record Service(Product.Running running) implements AutoCloseable {
    private static final Path DEFINITIONS = Path.of(System.getProperty("checkout"), "testing/services");
    private static final String JAVA =
            Path.of(System.getProperty("java.home"), "bin/java").toString();

    static Service hdfs(Path directory, int port) throws IOException {
        Service service = start(
                directory,
                "hdfs",
                JAVA,
                "-cp",
                classPath(directory, "hdfs"),
                DEFINITIONS.resolve("Hdfs.java").toString(),
                directory.resolve("hdfs").toString(),
                Integer.toString(port));
        service.running.awaitOutput(Pattern.compile("(HDFS is ready)"));
        return service;
    }

    static Service metastore(Path directory, int port, String warehouse) throws IOException {
        String cleaner = "org.apache.hadoop.hive.metastore.events.EventCleanerTask";
        return start(
                        directory,
                        "metastore",
                        JAVA,
                        "-cp",
                        classPath(directory, "metastore"),
                        "-Dmetastore.thrift.bind.host=127.0.0.1",
                        "-Djavax.jdo.option.ConnectionURL=jdbc:derby:memory:hms;create=true",
                        "-Dmetastore.warehouse.dir=" + warehouse,
                        "-Dmetastore.expression.proxy=org.apache.hadoop.hive.metastore.DefaultPartitionExpressionProxy",
                        "-Dmetastore.task.threads.always=" + cleaner,
                        "-Dmetastore.task.threads.remote=" + cleaner,
                        "-Dmetastore.metadata.transformer.class=",
                        "-Ddatanucleus.schema.autoCreateAll=true",
                        "-Dhive.metastore.schema.verification=false",
                        "-Dhive.metastore.event.db.notification.api.auth=false",
                        "org.apache.hadoop.hive.metastore.HiveMetaStore",
                        "-p",
                        Integer.toString(port))
                .listeningOn(port);
    }

    /** Serves the bucket {@code lake}, with SeaweedFS's {@code weed} from the PATH. It takes the three ports after the given one, and each of the four plus 10,000. */
    static Service s3(Path directory, int port) throws IOException {
        Path identities = Files.writeString(directory.resolve("s3.json"), """
                {"identities": [{"name": "test", "credentials": [{"accessKey": "test", "secretKey": "test"}], "actions": ["Admin", "Read", "Write", "List"]}]}""");
        Service service = start(
                        directory,
                        "s3",
                        "weed",
                        "server",
                        "-dir=" + Files.createDirectories(directory.resolve("s3")),
                        "-ip=127.0.0.1",
                        "-ip.bind=127.0.0.1",
                        "-master.telemetry=false",
                        "-s3",
                        "-s3.config=" + identities,
                        "-s3.port.iceberg=0",
                        "-master.volumeSizeLimitMB=64",
                        "-volume.max=100",
                        "-volume.preStopSeconds=0",
                        "-s3.port=" + port,
                        "-master.port=" + (port + 1),
                        "-volume.port=" + (port + 2),
                        "-filer.port=" + (port + 3))
                .listeningOn(port);
        // A bucket is a directory of the filer.
        try (HttpClient http = HttpClient.newHttpClient()) {
            HttpRequest create = HttpRequest.newBuilder(
                            URI.create("http://127.0.0.1:%d/buckets/lake/".formatted(port + 3)))
                    .POST(HttpRequest.BodyPublishers.noBody())
                    .build();
            assertThat(http.sendAsync(create, HttpResponse.BodyHandlers.discarding())
                            .join()
                            .statusCode())
                    .isEqualTo(201);
        }
        return service;
    }

    private static String classPath(Path directory, String name) throws IOException {
        Path file = directory.resolve(name + ".classpath");
        start(
                        directory,
                        "maven",
                        "mvn",
                        "--batch-mode",
                        "--quiet",
                        "--file",
                        DEFINITIONS.resolve(name + ".xml").toString(),
                        "org.apache.maven.plugins:maven-dependency-plugin:3.8.1:build-classpath",
                        "-Dmdep.outputFile=" + file)
                .running
                .await()
                .output();
        return Files.readString(file);
    }

    private static Service start(Path directory, String name, String... command) throws IOException {
        Path out = directory.resolve(name + ".out");
        Path err = directory.resolve(name + ".err");
        Process process = new ProcessBuilder(command)
                .directory(directory.toFile())
                .redirectOutput(out.toFile())
                .redirectError(err.toFile())
                .start();
        Runtime.getRuntime().addShutdownHook(new Thread(process::destroyForcibly));
        return new Service(new Product.Running(process, out, err));
    }

    private Service listeningOn(int port) {
        Fixture.eventually("port " + port + " is open", () -> {
            assertThat(running.process().isAlive())
                    .as("The server that logs to %s is running", running.err())
                    .isTrue();
            try (Socket _ = new Socket(InetAddress.getLoopbackAddress(), port)) {
                return true;
            } catch (IOException notYet) {
                return false;
            }
        });
        return this;
    }

    @Override
    public void close() {
        running.process().destroyForcibly().onExit().join();
    }
}

package io.trinokylin.testing;

import static com.google.common.base.Preconditions.checkState;

import java.io.IOException;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.nio.file.Files;
import java.nio.file.Path;

/** An S3 server with the bucket {@code lake}, from SeaweedFS's {@code weed} on the PATH. */
public final class S3 {
    public static final String ACCESS_KEY = "kylin";
    public static final String SECRET_KEY = "s3-hush-hush";

    private S3() {}

    /** It takes the three ports after the given one too, and each of the four plus 10,000. */
    public static Service start(Path directory, int port) throws IOException {
        Path identities = Files.writeString(directory.resolve("s3.json"), """
            {"identities": [{"name": "test", "credentials": [{"accessKey": "%s", "secretKey": "%s"}], "actions": ["Admin", "Read", "Write", "List"]}]}""".formatted(ACCESS_KEY, SECRET_KEY));
        Service service = Service.start(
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
            int status = http.sendAsync(create, HttpResponse.BodyHandlers.discarding())
                    .join()
                    .statusCode();
            checkState(status == 201, "Creating the bucket gave status %s", status);
        }
        return service;
    }

    /** Returns the lines of a catalog that uses the server on a port. */
    public static String properties(int port) {
        return """
            fs.s3.enabled=true
            s3.endpoint=http://127.0.0.1:%d
            s3.region=us-east-1
            s3.path-style-access=true
            s3.aws-access-key=%s
            s3.aws-secret-key=%s
            """.formatted(port, ACCESS_KEY, SECRET_KEY);
    }
}

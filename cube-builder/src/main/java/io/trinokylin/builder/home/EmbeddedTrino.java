package io.trinokylin.builder.home;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.util.concurrent.Uninterruptibles;
import io.trinokylin.builder.FailedException;
import io.trinokylin.store.BadInputException;
import java.io.File;
import java.io.IOException;
import java.io.InputStream;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.URI;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;

/**
 * A real Trino server in a child process, on loopback, with a home's configuration. It stops when this process does.
 */
public final class EmbeddedTrino implements AutoCloseable {
    private static final Duration START_LIMIT = Duration.ofMinutes(5);
    private static final int LOG_LINES = 25;

    private final Process process;
    private final URI url;
    private final Path log;

    /**
     * Starts the server and waits until it takes queries.
     *
     * @param port 0 for any free one
     * @param addOn whether the planner add-on is on its class path
     */
    public EmbeddedTrino(Home home, int port, boolean addOn, String logName) {
        int chosen = freePort(port);
        this.url = URI.create("http://127.0.0.1:" + chosen);
        this.log = home.resolve("var").resolve(logName);
        try {
            ProcessBuilder builder = new ProcessBuilder(command(home, addOn))
                    .directory(home.directory().toFile())
                    .redirectErrorStream(true)
                    .redirectOutput(log.toFile());
            builder.environment()
                    .putAll(Map.of(
                            Home.VARIABLE,
                            home.directory().toString(),
                            "TRINO_KYLIN_PRODUCT",
                            Home.product().toString(),
                            "TRINO_KYLIN_PORT",
                            Integer.toString(chosen)));
            this.process = builder.start();
        } catch (IOException e) {
            throw new FailedException("Cannot start Trino: " + e.getMessage(), e);
        }
        try {
            awaitStart();
        } catch (RuntimeException e) {
            close();
            throw e;
        }
    }

    private static List<String> command(Home home, boolean addOn) throws IOException {
        List<String> command = new ArrayList<>(
                List.of(Path.of(System.getProperty("java.home"), "bin", "java").toString()));
        if (System.getProperty("os.name").equals("Linux")) {
            // A build updates large arrays at random. Other systems' JVMs refuse the option, so it is not in
            // jvm.config.
            command.add("-XX:+UseTransparentHugePages");
        }
        Files.readAllLines(home.resolve("etc/jvm.config")).stream()
                .map(String::strip)
                .filter(line -> !line.isEmpty() && !line.startsWith("#"))
                .forEach(command::add);
        String classPath = Home.product().resolve("lib/*")
                + (addOn ? File.pathSeparator + Home.product().resolve("add-on/*") : "");
        command.addAll(
                List.of("-Dconfig=etc/config.properties", "-cp", classPath, "io.trinokylin.server.EmbeddedServer"));
        if (addOn) {
            command.add("io.trinokylin.planner.KylinServer");
        }
        return command;
    }

    private static int freePort(int wanted) {
        try (ServerSocket socket = new ServerSocket(wanted, 1, InetAddress.ofLiteral("127.0.0.1"))) {
            return socket.getLocalPort();
        } catch (IOException | IllegalArgumentException e) {
            throw new BadInputException(
                    "Cannot listen on port %d: %s. Choose another with --port".formatted(wanted, e.getMessage()));
        }
    }

    private void awaitStart() {
        Instant deadline = Instant.now().plus(START_LIMIT);
        while (!isReady()) {
            if (!process.isAlive() || Instant.now().isAfter(deadline)) {
                throw failure("Trino did not start");
            }
            Uninterruptibles.sleepUninterruptibly(Duration.ofMillis(100));
        }
    }

    private boolean isReady() {
        try (InputStream info = url.resolve("/v1/info")
                .toURL()
                .openConnection(java.net.Proxy.NO_PROXY)
                .getInputStream()) {
            return new String(info.readAllBytes(), UTF_8).contains("\"starting\":false");
        } catch (IOException e) {
            return false;
        }
    }

    public URI url() {
        return url;
    }

    /** Waits for the server to stop, which it does only when something has gone wrong. */
    public FailedException awaitFailure() {
        process.onExit().join();
        return failure("Trino stopped with status " + process.exitValue());
    }

    private FailedException failure(String what) {
        try {
            List<String> lines = Files.readAllLines(log, StandardCharsets.ISO_8859_1).stream()
                    .filter(line -> !line.startsWith("\tat ") && !line.contains("\tINFO\t") && !line.isBlank())
                    .toList();
            return new FailedException("%s. From %s:%n%s"
                    .formatted(
                            what,
                            log,
                            String.join("\n", lines.subList(Math.max(0, lines.size() - LOG_LINES), lines.size()))));
        } catch (IOException e) {
            return new FailedException(what + ". See " + log, e);
        }
    }

    @Override
    public void close() {
        process.destroyForcibly().onExit().join();
    }
}

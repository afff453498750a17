package io.trinokylin.testing;

import static com.google.common.base.Preconditions.checkState;

import com.google.common.util.concurrent.Uninterruptibles;
import java.io.IOException;
import java.net.InetAddress;
import java.net.Socket;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;

/** A server that runs as a child process, on loopback. */
public record Service(Product.Running running) implements AutoCloseable {
    private static final Duration START_LIMIT = Duration.ofMinutes(2);

    /** Starts a command in a directory, which gets its output too. */
    public static Service start(Path directory, String name, Map<String, String> environment, List<String> command)
            throws IOException {
        Path out = directory.resolve(name + ".out");
        Path err = directory.resolve(name + ".err");
        ProcessBuilder builder = new ProcessBuilder(command)
                .directory(directory.toFile())
                .redirectOutput(out.toFile())
                .redirectError(err.toFile());
        // Tests give their own keys, and must never look for an instance's.
        builder.environment().put("AWS_EC2_METADATA_DISABLED", "true");
        builder.environment().putAll(environment);
        Process process = builder.start();
        Runtime.getRuntime().addShutdownHook(new Thread(process::destroy));
        return new Service(new Product.Running(process, out, err));
    }

    public static Service start(Path directory, String name, String... command) throws IOException {
        return start(directory, name, Map.of(), List.of(command));
    }

    public Service listeningOn(int port) {
        Instant deadline = Instant.now().plus(START_LIMIT);
        while (true) {
            checkState(
                    running.process().isAlive() && Instant.now().isBefore(deadline),
                    "The server that logs to %s did not start",
                    running.err());
            try (Socket _ = new Socket(InetAddress.getLoopbackAddress(), port)) {
                return this;
            } catch (IOException notYet) {
                Uninterruptibles.sleepUninterruptibly(Duration.ofMillis(50));
            }
        }
    }

    @Override
    public void close() {
        running.kill();
    }
}

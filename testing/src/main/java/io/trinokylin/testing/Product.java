package io.trinokylin.testing;

import static com.google.common.base.Preconditions.checkState;
import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.collect.ObjectArrays;
import com.google.common.io.MoreFiles;
import com.google.common.io.RecursiveDeleteOption;
import com.google.common.util.concurrent.Uninterruptibles;
import io.trinokylin.builder.cli.CubeBuilder;
import io.trinokylin.builder.trino.Endpoint;
import io.trinokylin.store.Ids;
import java.io.IOException;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.io.UncheckedIOException;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** The packaged product's command line, on one home. */
public record Product(Path directory, Path home) {
    /** How a command ended. */
    public record Outcome(int status, String out, String err) {
        /** Returns the standard output of a command that must have succeeded. */
        public String output() {
            checkState(status == 0, "The command ended with status %s: %s", status, err);
            return out;
        }
    }

    /** A command that is running. */
    public record Running(Process process, Path out, Path err) implements AutoCloseable {
        public Outcome await() {
            return new Outcome(process.onExit().join().exitValue(), read(out), read(err));
        }

        /** Waits until the command has printed a match, and returns its first group. */
        public String awaitOutput(Pattern pattern) {
            while (true) {
                boolean alive = process.isAlive();
                Matcher matcher = pattern.matcher(read(out) + read(err));
                if (matcher.find()) {
                    return matcher.group(1);
                }
                checkState(alive, "The command ended before it printed %s: %s", pattern, read(err));
                Uninterruptibles.sleepUninterruptibly(Duration.ofMillis(20));
            }
        }

        /** Ends the command and its own children at once, as a crash would. */
        public void kill() {
            List<ProcessHandle> all = Stream.concat(process.descendants(), Stream.of(process.toHandle()))
                    .toList();
            all.forEach(ProcessHandle::destroyForcibly);
            process.onExit().join();
        }

        private static String read(Path file) {
            try {
                return new String(Files.readAllBytes(file), UTF_8);
            } catch (IOException e) {
                throw new UncheckedIOException(e);
            }
        }

        @Override
        public void close() {
            process.destroy();
            process.onExit().join();
        }
    }

    /** A running {@code serve}. */
    public record Server(Running command, URI url) implements AutoCloseable {
        public Endpoint endpoint(String catalog) {
            return new Endpoint(() -> url, catalog, Map.of("user", "test"));
        }

        @Override
        public void close() {
            command.close();
        }
    }

    /** Returns the product on a home from which all has been deleted. */
    public static Product empty(Path directory, Path home) throws IOException {
        if (Files.exists(home)) {
            MoreFiles.deleteRecursively(home, RecursiveDeleteOption.ALLOW_INSECURE);
        }
        return new Product(directory, home);
    }

    public Running start(String... arguments) {
        return start(Map.of(), arguments);
    }

    public Running start(Map<String, String> environment, String... arguments) {
        try {
            Path logs = Files.createDirectories(home.resolve("var/commands"));

            List<String> command = Stream.concat(
                            Stream.of(directory.resolve("bin/cube-builder").toString(), "--home", home.toString()),
                            Arrays.stream(arguments))
                    .toList();
            return Service.start(logs, Ids.random(), environment, command).running();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    public Outcome run(String... arguments) {
        return start(arguments).await();
    }

    /** Runs a command in this process, which saves starting a JVM. */
    public Outcome runHere(String... arguments) {
        StringWriter out = new StringWriter();
        StringWriter err = new StringWriter();
        int status = CubeBuilder.run(
                new PrintWriter(out),
                new PrintWriter(err),
                ObjectArrays.concat(new String[] {"--home", home.toString()}, arguments, String.class));
        return new Outcome(status, out.toString(), err.toString());
    }

    public Server serve(boolean stock) {
        Running command = stock ? start("serve", "--port", "0", "--stock") : start("serve", "--port", "0");
        return new Server(command, URI.create(command.awaitOutput(Pattern.compile("ready at (http://[\\d.:]+),"))));
    }
}

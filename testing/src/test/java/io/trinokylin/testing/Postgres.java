package io.trinokylin.testing;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.File;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** A PostgreSQL server of the tests' own, on loopback. */
final class Postgres {
    private final int port = freePort();
    private final Path data;

    Postgres() {
        try {
            Path directory = Files.createTempDirectory("kylin-postgres");
            Files.setPosixFilePermissions(
                    directory, java.nio.file.attribute.PosixFilePermissions.fromString("rwxrwxrwx"));
            data = directory.resolve("data");
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    static int freePort() {
        try (ServerSocket socket = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
            return socket.getLocalPort();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    /** Returns nothing if PostgreSQL is not installed. CI always has it. */
    static Optional<Path> binaries() {
        Stream<Path> debian = IntStream.iterate(30, version -> version > 11, version -> version - 1)
                .mapToObj(version -> Path.of("/usr/lib/postgresql/" + version + "/bin"));
        return Stream.concat(
                        debian,
                        Arrays.stream(System.getenv("PATH").split(File.pathSeparator))
                                .map(Path::of))
                .filter(directory -> Files.isExecutable(directory.resolve("initdb")))
                .findFirst();
    }

    String url() {
        return "jdbc:postgresql://127.0.0.1:" + port + "/postgres?user=kylin&password=hush-hush";
    }

    void start() throws IOException {
        if (Files.notExists(data)) {
            run("initdb", "--auth=trust", "--username=kylin", "--no-sync", data.toString());
        }
        run(
                "pg_ctl",
                "--pgdata=" + data,
                "--log=" + data.resolve("log"),
                "--options=-h 127.0.0.1 -k '' -p " + port,
                "--wait",
                "start");
    }

    void stop() throws IOException {
        run("pg_ctl", "--pgdata=" + data, "--mode=immediate", "--wait", "stop");
    }

    private void run(String program, String... arguments) throws IOException {
        // PostgreSQL refuses to run as root.
        List<String> command = new ArrayList<>(
                System.getProperty("user.name").equals("root") ? List.of("runuser", "-u", "nobody", "--") : List.of());
        command.add(binaries().orElseThrow().resolve(program).toString());
        command.addAll(List.of(arguments));
        Process process = new ProcessBuilder(command)
                .directory(data.getParent().toFile())
                .redirectErrorStream(true)
                .start();
        String output = new String(process.getInputStream().readAllBytes(), UTF_8);
        assertThat(process.onExit().join().exitValue()).as(output).isZero();
    }
}

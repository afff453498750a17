package io.trinokylin.builder.home;

import com.google.common.util.concurrent.Uninterruptibles;
import io.trinokylin.builder.FailedException;
import io.trinokylin.store.BadInputException;
import java.io.IOException;
import java.net.URI;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.StandardCopyOption;
import java.nio.file.StandardOpenOption;
import java.time.Duration;
import java.util.Optional;

/** A home's long-running server. Other commands find it by a lock that it holds, which cannot outlive it. */
public final class Serving implements AutoCloseable {
    private static final String LOCK = "var/serve.lock";
    private static final String ADDRESS = "var/serve.url";

    private final FileChannel lock;
    private final EmbeddedTrino trino;

    public Serving(Home home, int port, boolean addOn) {
        try {
            this.lock = FileChannel.open(home.resolve(LOCK), StandardOpenOption.CREATE, StandardOpenOption.WRITE);
            // A command that is looking for a server holds the lock for an instant, too.
            for (int attempt = 0; lock.tryLock() == null; attempt++) {
                if (attempt == 20) {
                    throw new BadInputException("A server is already running on " + home.directory());
                }
                Uninterruptibles.sleepUninterruptibly(Duration.ofMillis(50));
            }
            Files.deleteIfExists(home.resolve(ADDRESS));
            this.trino = new EmbeddedTrino(home, port, addOn, "serve.log");
            Files.move(
                    Files.writeString(
                            home.resolve(ADDRESS + ".new"), trino.url().toString()),
                    home.resolve(ADDRESS),
                    StandardCopyOption.ATOMIC_MOVE);
        } catch (IOException e) {
            throw new FailedException("Cannot serve " + home.directory() + ": " + e, e);
        }
    }

    /** Returns the address of the home's server, if it has one. Waits for a server that is starting. */
    public static Optional<URI> find(Home home) {
        try (FileChannel channel = FileChannel.open(
                home.resolve(LOCK), StandardOpenOption.CREATE, StandardOpenOption.READ, StandardOpenOption.WRITE)) {
            while (channel.tryLock(0, Long.MAX_VALUE, true) == null) {
                if (Files.exists(home.resolve(ADDRESS))) {
                    return Optional.of(URI.create(Files.readString(home.resolve(ADDRESS))));
                }
                Uninterruptibles.sleepUninterruptibly(Duration.ofMillis(100));
            }
            return Optional.empty();
        } catch (IOException e) {
            throw new FailedException("Cannot look for a server on " + home.directory() + ": " + e, e);
        }
    }

    public EmbeddedTrino trino() {
        return trino;
    }

    @Override
    public void close() throws IOException {
        trino.close();
        lock.close();
    }
}

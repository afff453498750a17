package io.trinokylin.store.db;

import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.channels.FileLock;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.Optional;

/** The shared store. Creating one connects to nothing; the first use does. */
public final class Store implements AutoCloseable {
    public static final int FORMAT_VERSION = 2;

    /**
     * A store's identity and state.
     *
     * @param revision rises whenever a model, a cube's state or a segment changes
     */
    public record Identity(String id, long revision) {}

    private final StoreAddress address;
    private final Database database;
    private final FileLists fileLists = new FileLists();
    private volatile boolean created;

    public Store(StoreAddress address) {
        this.address = address;
        this.database = new Database(address);
    }

    /** Returns nothing if the store has not been created yet. Refuses a store of another format. */
    public Optional<Identity> info() {
        created = created || database.hasTable("store_info");
        if (!created) {
            return Optional.empty();
        }
        return database.read(handle -> handle.select("SELECT id, format_version, revision FROM store_info")
                .map((row, _) -> {
                    int format = row.getInt("format_version");
                    if (format != FORMAT_VERSION) {
                        throw new StoreException(
                                "The store has format %d, and this release of trino-kylin uses format %d. %s"
                                        .formatted(
                                                format,
                                                FORMAT_VERSION,
                                                format < FORMAT_VERSION
                                                        ? "Run cube-builder migrate"
                                                        : "Upgrade trino-kylin"),
                                null);
                    }
                    return new Identity(row.getString("id"), row.getLong("revision"));
                })
                .findOne());
    }

    /** Creates the tables of an empty store, and otherwise changes nothing. */
    public Identity open() {
        if (info().isEmpty()) {
            migrate();
        }
        return info().orElseThrow();
    }

    /** Brings the store to this release's format. */
    public void migrate() {
        if (!address.embedded()) {
            database.migrate();
            return;
        }
        // Flyway cannot lock SQLite, and two builders may start on a new home at once.
        Path lock = Path.of(address.url().substring("jdbc:sqlite:".length()).replaceAll("^file:|\\?.*", "") + ".lock");
        try (FileChannel channel = FileChannel.open(lock, StandardOpenOption.CREATE, StandardOpenOption.WRITE);
                FileLock _ = channel.lock()) {
            database.migrate();
        } catch (IOException e) {
            throw new StoreException("Cannot lock " + lock + ": " + e, e);
        }
    }

    public StoreAddress address() {
        return address;
    }

    public Projects projects() {
        return new Projects(database);
    }

    public Models models() {
        return new Models(database);
    }

    public Segments segments() {
        return new Segments(database, fileLists);
    }

    public Dictionaries dictionaries() {
        return new Dictionaries(database);
    }

    public Jobs jobs() {
        return new Jobs(database);
    }

    public Steps steps() {
        return new Steps(database);
    }

    public Tasks tasks() {
        return new Tasks(database);
    }

    public QueryLog queryLog() {
        return new QueryLog(database);
    }

    public Directories directories() {
        return new Directories(database);
    }

    @Override
    public void close() {
        database.close();
    }
}

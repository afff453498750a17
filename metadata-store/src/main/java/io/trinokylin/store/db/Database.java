package io.trinokylin.store.db;

import static com.google.common.base.Throwables.getRootCause;

import com.zaxxer.hikari.HikariDataSource;
import com.zaxxer.hikari.pool.HikariPool.PoolInitializationException;
import io.trinokylin.store.Ids;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.time.Instant;
import java.util.Map;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.function.Function;
import org.flywaydb.core.Flyway;
import org.jdbi.v3.core.Handle;
import org.jdbi.v3.core.Jdbi;
import org.jdbi.v3.core.JdbiException;

/** Connections and transactions. */
final class Database implements AutoCloseable {
    /**
     * A writer holds the store's one lock. These make PostgreSQL end a writer that has frozen, and give up on the lock
     * before the client does.
     */
    private static final String POSTGRES_LIMITS =
            "SET LOCAL idle_in_transaction_session_timeout = '10s'; SET LOCAL statement_timeout = '45s'";

    private final StoreAddress address;
    private final HikariDataSource pool = new HikariDataSource();
    private final Jdbi jdbi = Jdbi.create(pool);

    Database(StoreAddress address) {
        this.address = address;
        pool.setJdbcUrl(address.url());
        address.user().ifPresent(pool::setUsername);
        address.password().ifPresent(pool::setPassword);
        pool.setMaximumPoolSize(6);
        pool.setMinimumIdle(0);
        pool.setConnectionTimeout(10_000);
        if (address.embedded()) {
            pool.setDriverClassName("org.sqlite.JDBC");
            pool.addDataSourceProperty("journal_mode", "WAL");
            pool.addDataSourceProperty("busy_timeout", "60000");
            pool.addDataSourceProperty("foreign_keys", "true");
        } else {
            pool.setDriverClassName("org.postgresql.Driver");
            pool.addDataSourceProperty("socketTimeout", "60");
        }
    }

    /** Runs statements that need no transaction, each on the latest committed data. */
    <T> T read(Function<Handle, T> work) {
        try {
            return jdbi.withHandle(work::apply);
        } catch (JdbiException | PoolInitializationException e) {
            throw new StoreException(
                    "Cannot use " + address + ": "
                            + String.valueOf(getRootCause(e).getMessage()).replace(address.url(), "its URL"),
                    e);
        }
    }

    /** Runs one transaction, after all other writers' and before the next. */
    <T> T write(Function<Handle, T> work) {
        return read(connection -> connection.inTransaction(handle -> {
            if (!address.embedded()) {
                handle.execute(POSTGRES_LIMITS);
            }
            handle.execute("UPDATE store_info SET revision = revision");
            return work.apply(handle);
        }));
    }

    /** Runs one transaction that changes what queries can use. */
    void revise(Consumer<Handle> work) {
        write(handle -> {
            work.accept(handle);
            return handle.execute("UPDATE store_info SET revision = revision + 1");
        });
    }

    /** Returns the SQL for the store's own clock, in epoch milliseconds. Builders' clocks may disagree. */
    String now() {
        return address.embedded()
                ? "CAST(unixepoch('subsec') * 1000 AS INTEGER)"
                : "CAST(extract(epoch FROM clock_timestamp()) * 1000 AS BIGINT)";
    }

    boolean hasTable(String name) {
        String sql = address.embedded()
                ? "SELECT count(*) FROM sqlite_master WHERE name = ?"
                : "SELECT count(to_regclass(?))";
        return read(handle -> handle.select(sql, name).mapTo(int.class).one() > 0);
    }

    void migrate() {
        Flyway.configure(Database.class.getClassLoader())
                .dataSource(pool)
                .locations("io/trinokylin/store/migrations")
                .javaMigrations(new JoinMigration())
                .table("store_migrations")
                .baselineOnMigrate(true)
                .baselineVersion("0")
                .placeholders(Map.of("store_id", Ids.random()))
                .load()
                .migrate();
    }

    static Optional<Instant> instant(ResultSet row, String column) throws SQLException {
        long millis = row.getLong(column);
        return row.wasNull() ? Optional.empty() : Optional.of(Instant.ofEpochMilli(millis));
    }

    @Override
    public void close() {
        pool.close();
    }
}

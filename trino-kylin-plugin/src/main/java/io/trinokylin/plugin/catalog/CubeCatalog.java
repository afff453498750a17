package io.trinokylin.plugin.catalog;

import static io.airlift.concurrent.Threads.daemonThreadsNamed;
import static java.util.Objects.requireNonNull;
import static java.util.concurrent.TimeUnit.MILLISECONDS;

import com.google.inject.Inject;
import io.airlift.log.Logger;
import io.trino.spi.Node;
import io.trino.spi.TrinoException;
import io.trinokylin.plugin.base.KylinConfig;
import io.trinokylin.plugin.base.KylinErrorCode;
import io.trinokylin.store.db.Store;
import io.trinokylin.store.db.StoreAddress;
import io.trinokylin.store.db.StoreException;
import io.trinokylin.store.segment.DataFile;
import jakarta.annotation.PreDestroy;
import java.time.Duration;
import java.util.Set;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.TimeoutException;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * Keeps a snapshot of the store in step with it. One background thread talks to the store, and queries that ask at the
 * same time share a check, so a slow or absent store delays one query briefly and then none until it is back.
 */
public final class CubeCatalog {
    private static final Logger LOG = Logger.get(CubeCatalog.class);
    private static final Duration RECENT = Duration.ofSeconds(1);
    private static final Duration BRIEF_WAIT = Duration.ofSeconds(1);
    private static final Duration PATIENT_WAIT = Duration.ofSeconds(30);

    private final Store store;
    private final ExecutorService executor = Executors.newSingleThreadExecutor(daemonThreadsNamed("kylin-store-%s"));
    private volatile CatalogState snapshot = CatalogState.EMPTY;
    private volatile long checkedAt = System.nanoTime() - RECENT.toNanos();
    private volatile @Nullable StoreException trouble;
    /** Whether the store has answered, and a change is being fetched from it. */
    private volatile boolean fetching;

    private @Nullable Future<CatalogState> queued;

    @Inject
    public CubeCatalog(KylinConfig config, Node node) {
        this.store = new Store(
                new StoreAddress(config.getMetadataUrl(), config.getMetadataUser(), config.getMetadataPassword()));
        if (node.isCoordinator()) {
            Future<CatalogState> _ = check();
        }
    }

    public Store store() {
        return store;
    }

    /**
     * Uses the store for a statement that must fail if it cannot. Such a statement is a sign of change, so the next
     * query looks again.
     */
    public <T> T withStore(Function<Store, T> work) {
        checkedAt = System.nanoTime() - RECENT.toNanos();
        try {
            return work.apply(store);
        } catch (StoreException e) {
            throw new TrinoException(KylinErrorCode.KYLIN_STORE_ERROR, e.getMessage());
        }
    }

    /** Asks the next sync to verify a file, if the store can be reached. */
    void reportDamage(DataFile file) {
        try {
            if (!snapshot.reported().contains(file.directory())) {
                store.directories().report(Set.of(file.directory()));
            }
        } catch (StoreException e) {
            LOG.warn("Cannot record that %s is damaged. %s", file.path(), e.getMessage());
        }
    }

    /** Returns a snapshot that is at most a second old or, if the store cannot be reached, the last one. */
    public CatalogState recent() {
        return System.nanoTime() - checkedAt < RECENT.toNanos() ? snapshot : latest();
    }

    /** Returns the current snapshot or, if the store cannot be reached, the last one. */
    public CatalogState latest() {
        try {
            return current(false);
        } catch (StoreException e) {
            return snapshot;
        }
    }

    /**
     * Returns a snapshot that has every change made before this call or, while a large change is being fetched, the one
     * before it. That gives right rows too, since its segments are checked against the source.
     *
     * @param patient whether the caller would rather wait than do without
     * @throws StoreException if the store cannot be reached
     */
    public CatalogState current(boolean patient) {
        StoreException known = trouble;
        Future<CatalogState> check = check();
        if (known != null && !patient) {
            throw known;
        }
        try {
            return check.get((patient ? PATIENT_WAIT : BRIEF_WAIT).toMillis(), MILLISECONDS);
        } catch (ExecutionException e) {
            throw (StoreException) requireNonNull(e.getCause());
        } catch (TimeoutException e) {
            if (fetching && !patient) {
                return snapshot;
            }
            throw report(new StoreException("The store does not answer in time", e));
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            throw new StoreException("Interrupted while waiting for the store", e);
        }
    }

    /** Returns a check that has yet to start. */
    private synchronized Future<CatalogState> check() {
        if (queued == null) {
            queued = executor.submit(this::refresh);
        }
        return queued;
    }

    private CatalogState refresh() {
        synchronized (this) {
            queued = null;
        }
        try {
            long started = System.nanoTime();
            CatalogState current = snapshot.refresh(store, () -> fetching = true);
            snapshot = current;
            checkedAt = started;
            trouble = null;
            return current;
        } catch (RuntimeException e) {
            throw report(
                    e instanceof StoreException known ? known : new StoreException("Cannot read the store: " + e, e));
        } finally {
            fetching = false;
        }
    }

    private StoreException report(StoreException failure) {
        if (trouble == null) {
            LOG.warn("Queries read Hive until the store is back. %s", failure.getMessage());
        }
        trouble = failure;
        return failure;
    }

    @PreDestroy
    public void close() {
        executor.shutdownNow();
        store.close();
    }
}

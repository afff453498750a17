package io.trinokylin.plugin.catalog;

import static io.airlift.concurrent.MoreFutures.getFutureValue;
import static io.airlift.concurrent.Threads.daemonThreadsNamed;
import static java.util.Objects.requireNonNull;

import com.google.common.cache.CacheBuilder;
import com.google.inject.Inject;
import io.airlift.concurrent.MoreFutures;
import io.airlift.log.Logger;
import io.trino.spi.TrinoException;
import io.trino.spi.connector.ConnectorTransactionHandle;
import io.trinokylin.plugin.storage.CuboidReader;
import io.trinokylin.plugin.storage.Storage;
import io.trinokylin.store.segment.DataFile;
import jakarta.annotation.PreDestroy;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentMap;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.TimeUnit;

/**
 * The coordinator's own view of whether cuboid files can be read, so that a query reads the source where they cannot. A
 * file's footer is read before its first use. All of it is read once it is in doubt: when that fails, when a query that
 * used it fails, or when the store has a report on it. No verdict lasts, so a fault that passes costs nothing more.
 */
public final class FileChecks {
    private static final Logger LOG = Logger.get(FileChecks.class);
    private static final Duration MOST_WAIT = Duration.ofSeconds(1);

    /**
     * A file is read whole again only after so many times as long as that took, since a cancelled query looks like a
     * failed one.
     */
    private static final int REST_FACTOR = 20;

    private record Verdict(Optional<String> problem, long repeatAfter) {}

    private record Check(CompletableFuture<Verdict> verdict, boolean whole) {
        boolean isDue(boolean doubted) {
            Verdict last = verdict.getNow(null);
            return last != null
                    && (doubted || last.problem().isPresent())
                    && System.nanoTime() - last.repeatAfter() > 0;
        }
    }

    private final CuboidReader reader;
    private final CubeCatalog catalog;
    private final ExecutorService footers = Executors.newFixedThreadPool(16, daemonThreadsNamed("kylin-footer-%s"));
    private final ExecutorService verifier = Executors.newSingleThreadExecutor(daemonThreadsNamed("kylin-verify-%s"));
    private final ConcurrentMap<DataFile, Check> checks = CacheBuilder.newBuilder()
            .maximumSize(100_000)
            .<DataFile, Check>build()
            .asMap();
    private final Map<ConnectorTransactionHandle, Runnable> onFailure = new ConcurrentHashMap<>();

    @Inject
    public FileChecks(CuboidReader reader, CubeCatalog catalog) {
        this.reader = reader;
        this.catalog = catalog;
    }

    /**
     * Returns why one of the files cannot be read.
     *
     * @param reported the directories that the store has a report on
     */
    public Optional<String> problem(Storage storage, List<DataFile> files, Set<String> reported) {
        List<Check> started = files.stream()
                .map(file -> check(storage, file, reported.contains(file.directory())))
                .toList();
        long deadline = System.nanoTime() + MOST_WAIT.toNanos();
        for (int index = 0; index < files.size(); index++) {
            Check check = started.get(index);
            Optional<Verdict> verdict = check.whole() && !check.verdict().isDone()
                    ? MoreFutures.tryGetFutureValue(
                            check.verdict(), (int) Math.max(0, deadline - System.nanoTime()), TimeUnit.NANOSECONDS)
                    : Optional.of(getFutureValue(check.verdict()));
            if (verdict.isEmpty() && reported.contains(files.get(index).directory())) {
                return Optional.of("Cuboid file %s is being verified"
                        .formatted(files.get(index).path()));
            }
            Optional<String> problem = verdict.flatMap(Verdict::problem);
            if (problem.isPresent()) {
                return problem;
            }
        }
        return Optional.empty();
    }

    private Check check(Storage storage, DataFile file, boolean reported) {
        Check known = checks.get(file);
        if (known != null && !known.isDue(false) && (known.whole() || !reported)) {
            return known;
        }
        return checks.merge(
                file,
                known == null && !reported ? readFooter(storage, file) : readWhole(storage, file),
                (_, started) -> started);
    }

    /**
     * Notes that a transaction has read some files. Workers do not say what made a query fail, so all of them are in
     * doubt if it does.
     */
    public void used(ConnectorTransactionHandle transaction, Storage storage, List<DataFile> files) {
        Runnable doubt = () -> files.forEach(file -> checks.compute(
                file,
                (_, known) -> known == null || !known.whole() || known.isDue(true) ? readWhole(storage, file) : known));
        onFailure.merge(transaction, doubt, (first, second) -> () -> {
            first.run();
            second.run();
        });
    }

    public void ended(ConnectorTransactionHandle transaction, boolean failed) {
        Runnable doubt = onFailure.remove(transaction);
        if (doubt != null && failed) {
            doubt.run();
        }
    }

    private Check readFooter(Storage storage, DataFile file) {
        return new Check(
                CompletableFuture.supplyAsync(
                        () -> {
                            try {
                                requireNonNull(reader.footer(storage, file));
                                return new Verdict(Optional.empty(), 0);
                            } catch (TrinoException e) {
                                return verify(storage, file);
                            }
                        },
                        footers),
                false);
    }

    private Check readWhole(Storage storage, DataFile file) {
        return new Check(CompletableFuture.supplyAsync(() -> verify(storage, file), verifier), true);
    }

    private Verdict verify(Storage storage, DataFile file) {
        long start = System.nanoTime();
        try {
            reader.verify(storage, file);
            return verdict(Optional.empty(), start);
        } catch (TrinoException e) {
            Verdict verdict = verdict(Optional.of(String.valueOf(e.getMessage())), start);
            if (CuboidReader.isDamage(e)) {
                catalog.reportDamage(file);
            } else {
                LOG.warn("%s", e.getMessage());
            }
            return verdict;
        }
    }

    private static Verdict verdict(Optional<String> problem, long start) {
        long now = System.nanoTime();
        return new Verdict(problem, now + REST_FACTOR * (now - start));
    }

    @PreDestroy
    public void close() {
        footers.shutdownNow();
        verifier.shutdownNow();
    }
}

package io.trinokylin.plugin.build;

import static com.google.common.base.Preconditions.checkState;
import static io.airlift.concurrent.Threads.daemonThreadsNamed;
import static java.util.Objects.requireNonNull;

import io.airlift.concurrent.MoreFutures;
import jakarta.annotation.PreDestroy;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.FutureTask;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.stream.IntStream;

/**
 * Lets the one writer of a node use all its cores. However many writers there are, they share one helper for each
 * further core.
 */
public final class BuildThreads {
    private static final int CORES = Runtime.getRuntime().availableProcessors();

    private final ExecutorService finishers = Executors.newCachedThreadPool(daemonThreadsNamed("kylin-write-%s"));
    private final ExecutorService helpers =
            Executors.newFixedThreadPool(Math.max(1, CORES - 1), daemonThreadsNamed("kylin-build-%s"));

    /** Runs a writer's last step, while Trino's own thread for it is idle. */
    <T> CompletableFuture<T> supply(Supplier<T> work) {
        return CompletableFuture.supplyAsync(work, finishers);
    }

    /**
     * Works through the items in order, on the calling thread and on any helpers that are free, and returns when all
     * are done.
     */
    <T> void forEach(List<T> items, Function<T, ?> work) {
        AtomicInteger next = new AtomicInteger();
        Runnable worker = () -> {
            try {
                for (int index = next.getAndIncrement(); index < items.size(); index = next.getAndIncrement()) {
                    requireNonNull(work.apply(items.get(index)));
                }
            } finally {
                next.set(items.size());
            }
        };
        List<FutureTask<Boolean>> shares = IntStream.range(0, Math.min(items.size(), CORES))
                .mapToObj(_ -> new FutureTask<>(worker, true))
                .toList();
        shares.stream().skip(1).forEach(helpers::execute);
        // A task runs once, so this does the shares that no helper has begun, and waits for no queue.
        shares.forEach(FutureTask::run);
        checkState(shares.stream().allMatch(MoreFutures::getFutureValue));
    }

    @PreDestroy
    public void close() {
        finishers.shutdownNow();
        helpers.shutdownNow();
    }
}

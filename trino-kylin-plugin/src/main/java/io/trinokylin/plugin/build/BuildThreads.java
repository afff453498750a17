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
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.stream.IntStream;

/** Lets the one writer of a node use all its cores. */
public final class BuildThreads {
    private final ExecutorService executor = Executors.newCachedThreadPool(daemonThreadsNamed("kylin-build-%s"));

    <T> CompletableFuture<T> supply(Supplier<T> work) {
        return CompletableFuture.supplyAsync(work, executor);
    }

    /** Works through the items in order, on the calling thread and on helpers, and returns when all are done. */
    <T> void forEach(List<T> items, Function<T, ?> work) {
        AtomicInteger next = new AtomicInteger();
        Supplier<Boolean> worker = () -> {
            try {
                for (int index = next.getAndIncrement(); index < items.size(); index = next.getAndIncrement()) {
                    requireNonNull(work.apply(items.get(index)));
                }
                return true;
            } finally {
                next.set(items.size());
            }
        };
        List<CompletableFuture<Boolean>> helpers = IntStream.range(
                        1, Math.min(items.size(), Runtime.getRuntime().availableProcessors()))
                .mapToObj(_ -> supply(worker))
                .toList();
        checkState(worker.get() && helpers.stream().allMatch(MoreFutures::getFutureValue));
    }

    @PreDestroy
    public void close() {
        executor.shutdownNow();
    }
}

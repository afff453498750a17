package io.trinokylin.plugin.storage;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.google.common.util.concurrent.Futures;
import java.util.concurrent.CancellationException;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.FutureTask;
import org.junit.jupiter.api.Test;

class FileCacheTest {
    @Test
    void aCancelledLoaderDoesNotFailThoseWhoWaitedForIt() throws InterruptedException {
        FileCache cache = new FileCache(100);
        CompletableFuture<Void> loading = new CompletableFuture<>();
        CompletableFuture<String> cancelled = new CompletableFuture<>();
        CompletableFuture<String> first =
                CompletableFuture.supplyAsync(() -> cache.get("key", String.class, String::length, () -> {
                    loading.complete(null);
                    return cancelled.join();
                }));
        loading.join();
        FutureTask<String> second =
                new FutureTask<>(() -> cache.get("key", String.class, String::length, () -> "its own"));
        Thread waiter = Thread.ofPlatform().start(second);
        while (waiter.getState() != Thread.State.WAITING) {
            Thread.sleep(1);
        }
        cancelled.cancel(true);
        assertThat(Futures.getUnchecked(second)).isEqualTo("its own");
        assertThatThrownBy(first::join).hasCauseInstanceOf(CancellationException.class);
    }

    @Test
    void holdersShareOneCopyThatIsTooLargeToCache() {
        FileCache cache = new FileCache(10);
        FileCache.Pin<byte[]> first = cache.pin("key", byte[].class, bytes -> bytes.length, () -> new byte[1000]);
        FileCache.Pin<byte[]> second = cache.pin("key", byte[].class, bytes -> bytes.length, () -> new byte[1000]);
        assertThat(second.value()).isSameAs(first.value());
        assertThat(first.share() + second.share()).isEqualTo(1000);
        second.release();
        assertThat(first.share()).isEqualTo(1000);
    }
}

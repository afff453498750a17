package io.trinokylin.plugin.storage;

import static com.google.common.base.Throwables.throwIfUnchecked;
import static java.util.Objects.requireNonNull;

import com.google.common.cache.Cache;
import com.google.common.cache.CacheBuilder;
import com.google.common.primitives.Ints;
import com.google.common.util.concurrent.UncheckedExecutionException;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Supplier;
import java.util.function.ToLongFunction;

/**
 * A node's bounded cache of what is computed from cuboid files. The files never change, so nothing in it goes out of
 * date.
 */
public final class FileCache {
    private record Entry(Object value, long bytes, AtomicInteger holders) {}

    /** A value that someone holds for a while, whether or not the cache still does. */
    public static final class Pin<T> {
        private final T value;
        private final Entry entry;

        private Pin(T value, Entry entry) {
            this.value = value;
            this.entry = entry;
            entry.holders().incrementAndGet();
        }

        public T value() {
            return value;
        }

        /** Returns this holder's part of the value's size. */
        public long share() {
            return entry.bytes() / Math.max(1, entry.holders().get());
        }

        public void release() {
            entry.holders().decrementAndGet();
        }
    }

    private final Cache<Object, Entry> cache;

    /** Keeps a pinned value findable after it is evicted, so that nobody loads a second copy. */
    private final Cache<Object, Entry> pinned =
            CacheBuilder.newBuilder().weakValues().build();

    FileCache(long maxBytes) {
        this.cache = CacheBuilder.newBuilder()
                .concurrencyLevel(1)
                .maximumWeight(maxBytes)
                .weigher((Object _, Entry entry) -> Ints.saturatedCast(entry.bytes()))
                .build();
    }

    public <T> T get(Object key, Class<T> type, ToLongFunction<T> size, Supplier<T> loader) {
        return type.cast(load(cache, key, () -> entry(loader.get(), size)).value());
    }

    public <T> Pin<T> pin(Object key, Class<T> type, ToLongFunction<T> size, Supplier<T> loader) {
        Entry entry = load(cache, key, () -> load(pinned, key, () -> entry(loader.get(), size)));
        return new Pin<>(type.cast(entry.value()), entry);
    }

    void forget(Object key) {
        cache.invalidate(key);
    }

    private static <T> Entry entry(T value, ToLongFunction<T> size) {
        return new Entry(requireNonNull(value), size.applyAsLong(value), new AtomicInteger());
    }

    /**
     * A load runs on the thread of the query that asked first. Its failure, such as that query's being cancelled, is
     * not that of those who waited for it.
     */
    private static Entry load(Cache<Object, Entry> from, Object key, Supplier<Entry> loader) {
        AtomicBoolean own = new AtomicBoolean();
        while (true) {
            try {
                return from.get(key, () -> {
                    own.set(true);
                    return loader.get();
                });
            } catch (ExecutionException | UncheckedExecutionException e) {
                if (own.get()) {
                    throwIfUnchecked(requireNonNull(e.getCause()));
                    throw new IllegalStateException(e);
                }
            }
        }
    }
}

package io.trinokylin.plugin.source;

import static io.airlift.concurrent.MoreFutures.getFutureValue;

import java.time.Instant;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Supplier;

/**
 * Lets the queries of a dashboard share one listing. A query takes only a listing that began after it did, so it misses
 * no change that it would have seen by itself. At most two listings of one thing run at a time.
 */
final class SharedListings<K> {
    private record Shared(Instant began, CompletableFuture<FileListing> listing) {}

    private final Set<K> listedAlone = ConcurrentHashMap.newKeySet();
    private final Map<K, Shared> running = new ConcurrentHashMap<>();

    /**
     * Returns a listing that is no older than the query.
     *
     * @param alone lists with what the query has cached, which may be too old for any other
     * @param forAll lists from scratch
     */
    FileListing get(K key, Instant queryStart, Supplier<FileListing> alone, Supplier<FileListing> forAll) {
        if (!running.containsKey(key) && listedAlone.add(key)) {
            try {
                return alone.get();
            } finally {
                listedAlone.remove(key);
            }
        }
        while (true) {
            Shared mine = new Shared(Instant.now(), new CompletableFuture<>());
            Shared other = running.putIfAbsent(key, mine);
            if (other == null) {
                return run(key, mine, forAll);
            }
            // Another query's failure, such as its being cancelled, is not this one's.
            Optional<FileListing> listed =
                    getFutureValue(other.listing().handle((listing, _) -> Optional.ofNullable(listing)));
            if (listed.isPresent() && other.began().isAfter(queryStart)) {
                return listed.get();
            }
        }
    }

    private FileListing run(K key, Shared shared, Supplier<FileListing> forAll) {
        try {
            FileListing listing = forAll.get();
            running.remove(key, shared);
            shared.listing().complete(listing);
            return listing;
        } finally {
            running.remove(key, shared);
            shared.listing().cancel(false);
        }
    }
}

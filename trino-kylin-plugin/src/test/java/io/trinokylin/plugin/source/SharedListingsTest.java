package io.trinokylin.plugin.source;

import static com.google.common.base.Preconditions.checkState;
import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.util.concurrent.Futures;
import com.google.common.util.concurrent.Uninterruptibles;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class SharedListingsTest {
    /**
     * The source has a version that rises all the time. Each query must get one that is at least that of its own start.
     */
    @Test
    void concurrentQueriesShareListingsAndNeverGetAnOlderOne() {
        SharedListings<String> listings = new SharedListings<>();
        AtomicLong version = new AtomicLong();
        AtomicInteger made = new AtomicInteger();
        Supplier<FileListing> list = () -> {
            FileListing listing = new FileListing(Map.of(), "", version.get());
            Uninterruptibles.sleepUninterruptibly(Duration.ofMillis(5));
            checkState(made.incrementAndGet() % 7 != 0, "The storage failed");
            return listing;
        };
        try (ExecutorService threads = Executors.newFixedThreadPool(16)) {
            List<Future<Boolean>> fresh = IntStream.range(0, 400)
                    .mapToObj(_ -> threads.submit(() -> {
                        long written = version.incrementAndGet();
                        try {
                            return listings.get("table", Instant.now(), list, list)
                                            .listedAt()
                                    >= written;
                        } catch (IllegalStateException e) {
                            return e.getMessage().equals("The storage failed");
                        }
                    }))
                    .toList();
            assertThat(fresh).allMatch(Futures::getUnchecked);
        }
        assertThat(made).hasValueLessThan(400);
    }
}

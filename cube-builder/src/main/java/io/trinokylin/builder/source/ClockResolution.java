package io.trinokylin.builder.source;

import java.time.Duration;
import java.time.Instant;
import java.util.Collection;
import java.util.Comparator;

/**
 * A file's version is its size and its time. Storage counts time in ticks, so a file that is overwritten within the
 * tick in which it was written can keep its version. Its rows are certain only if they are read after that tick has
 * ended.
 */
final class ClockResolution {
    /** Object stores count in seconds, and some file systems in two. */
    private static final Duration COARSE = Duration.ofSeconds(2);

    /** A kernel's file times advance with its timer, at least 64 times a second. */
    private static final Duration FINE = Duration.ofMillis(20);

    /** How far the storage's clock may lag behind ours. */
    private static final Duration SKEW = Duration.ofMinutes(5);

    private ClockResolution() {}

    /**
     * Returns how long to wait between listing some files and reading them. It is a whole tick, since the two clocks
     * may disagree.
     */
    static Duration waitBeforeReading(Collection<ListedFile> files, Instant now) {
        return files.stream()
                .filter(file -> file.modified() > now.minus(SKEW).toEpochMilli())
                .map(file -> file.modified() % 1000 == 0 ? COARSE : FINE)
                .max(Comparator.naturalOrder())
                .orElse(Duration.ZERO);
    }
}

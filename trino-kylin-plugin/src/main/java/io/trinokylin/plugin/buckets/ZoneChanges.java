package io.trinokylin.plugin.buckets;

import java.time.Duration;
import java.time.Instant;
import java.time.ZoneId;
import java.time.zone.ZoneOffsetTransition;
import java.util.stream.Stream;

/**
 * Tells when a change of a zone's offset keeps local time from following the order of instants. Times are epoch
 * milliseconds.
 */
final class ZoneChanges {
    private static final long DAY = Duration.ofDays(1).toMillis();

    private ZoneChanges() {}

    /** Returns whether the local time of every instant between two others lies between theirs. */
    static boolean keepsOrder(ZoneId zone, long first, long last) {
        long from = Math.min(first, last);
        long to = Math.max(first, last);
        return changes(zone, from, to)
                .allMatch(change -> Math.min(millis(change) - from, to - millis(change)) >= length(change));
    }

    /**
     * Returns whether two local times, so far apart, became instants in a way that keeps all times between them between
     * the two.
     */
    static boolean keptOrder(ZoneId zone, long first, long last, long localDistance) {
        // Rounding to another precision may move either end a little. A change of offset moves one by minutes.
        boolean sameOffset = Math.abs(localDistance) <= DAY && Math.abs(last - first - localDistance) <= 1000;
        return sameOffset || (isClear(zone, first) && isClear(zone, last));
    }

    private static boolean isClear(ZoneId zone, long instant) {
        return changes(zone, instant - 2 * DAY, instant + 2 * DAY)
                .allMatch(change -> Math.abs(millis(change) - instant) >= 2 * length(change));
    }

    /** Returns the changes after one instant, up to and including another. */
    private static Stream<ZoneOffsetTransition> changes(ZoneId zone, long from, long to) {
        return Stream.iterate(
                zone.getRules().nextTransition(Instant.ofEpochMilli(from)),
                change -> change != null && millis(change) <= to,
                change -> zone.getRules().nextTransition(change.getInstant()));
    }

    private static long millis(ZoneOffsetTransition change) {
        return change.toEpochSecond() * 1000;
    }

    private static long length(ZoneOffsetTransition change) {
        return change.getDuration().abs().toMillis();
    }
}

package io.trinokylin.builder.plan;

import static java.util.Comparator.comparingLong;

import io.trinokylin.store.segment.DataFile;
import io.trinokylin.store.segment.Segment;
import java.util.List;
import java.util.function.BiPredicate;
import java.util.function.ToLongFunction;

/**
 * Chooses which of some files or segments to merge, so that they stay few and no row is rewritten often. A merge takes
 * several of about one size, and so at least doubles what each row is a part of.
 */
public final class Tiers {
    /** Rewriting less than this costs no more than the statement that does it, so smaller sizes count as equal. */
    static final long LEAST_BYTES = 256 << 10;

    private static final int LEAST_FILES = 4;
    private static final int LEAST_SEGMENTS = 8;

    /** A segment is rebuilt whole when one of its files is replaced, so those beyond this size stay as they are. */
    private static final long MOST_SEGMENT_ROWS = 10_000_000;

    private Tiers() {}

    /** Returns the files of a table that should become one, which may be none. */
    public static List<DataFile> files(List<DataFile> files) {
        return lastRun(
                files.stream().sorted(comparingLong(DataFile::bytes).reversed()).toList(),
                DataFile::bytes,
                LEAST_FILES);
    }

    /**
     * Returns the adjacent segments that should become one, which may be none. The newest, which is still growing, is
     * never among them.
     *
     * @param segments oldest first
     */
    static List<Segment> segments(List<Segment> segments, BiPredicate<Segment, Segment> compatible) {
        List<Segment> dated =
                segments.stream().filter(segment -> segment.range().isPresent()).toList();
        int end = Math.max(0, dated.size() - 1);
        int start = end;
        long rows = 0;
        for (; start > 0; start--) {
            Segment earlier = dated.get(start - 1);
            rows += earlier.sourceRows();
            if (!earlier.tiered()
                    || rows > MOST_SEGMENT_ROWS
                    || !earlier.range()
                            .orElseThrow()
                            .end()
                            .equals(dated.get(start).range().orElseThrow().start())
                    || !compatible.test(earlier, dated.get(end - 1))) {
                break;
            }
        }
        return lastRun(dated.subList(start, end), Segment::bytes, LEAST_SEGMENTS);
    }

    /** Returns the longest run at the end in which none is larger than the others together, if it has enough. */
    private static <T> List<T> lastRun(List<T> items, ToLongFunction<T> bytes, int least) {
        long total = 0;
        long largest = 0;
        int length = 0;
        for (int count = 1; count <= items.size(); count++) {
            long size = Math.max(LEAST_BYTES, bytes.applyAsLong(items.get(items.size() - count)));
            total += size;
            largest = Math.max(largest, size);
            length = count >= least && 2 * largest <= total ? count : length;
        }
        return items.subList(items.size() - length, items.size());
    }
}

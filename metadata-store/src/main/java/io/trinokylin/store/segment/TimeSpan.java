package io.trinokylin.store.segment;

import io.trinokylin.store.time.TimeRange;
import java.util.Optional;

/** Where on the time axis a source file has rows. In a model with no partition column, every row is undated. */
public record TimeSpan(Optional<TimeRange> dated, boolean undated) {
    public static final TimeSpan UNDATED = new TimeSpan(Optional.empty(), true);

    /** Returns whether the file may have rows in a range or, given none, undated rows. */
    public boolean touches(Optional<TimeRange> range) {
        return range.map(bounds -> dated.filter(bounds::overlaps).isPresent()).orElse(undated);
    }

    /** Returns whether all the file's rows are in a range or, given none, undated. */
    public boolean within(Optional<TimeRange> range) {
        return range.map(bounds -> !undated && dated.map(bounds::encloses).orElse(true))
                .orElse(dated.isEmpty());
    }
}

package io.trinokylin.builder.plan;

import io.trinokylin.store.model.Cuboid;
import io.trinokylin.store.segment.Segment;
import io.trinokylin.store.time.TimeRange;
import java.util.List;
import java.util.Optional;

/** A piece of work that ends by publishing. The actions of one plan touch different segments. */
public sealed interface Action {
    /** Returns what will be done, in the imperative. */
    String verb();

    /** Returns the range that it is done to; none for the undated rows. */
    Optional<TimeRange> range();

    String reason();

    /** Reads a range from the source, and replaces the segment that is there, if any. */
    record Build(Optional<TimeRange> range, Optional<Segment> replaced, List<Cuboid> cuboids, String reason)
            implements Action {
        @Override
        public String verb() {
            return replaced.filter(segment -> !segment.reserved()).isPresent() ? "refresh" : "build";
        }
    }

    /** Brings a segment in line with the source and the model, reading as little as it can. */
    record Update(Segment segment, List<Cuboid> cuboids, String reason) implements Action {
        @Override
        public String verb() {
            return "update";
        }

        @Override
        public Optional<TimeRange> range() {
            return segment.range();
        }
    }

    /** Makes adjacent segments one, from their cuboids. */
    record Merge(List<Segment> segments, String reason) implements Action {
        @Override
        public String verb() {
            return "merge";
        }

        @Override
        public Optional<TimeRange> range() {
            return segments.stream()
                    .flatMap(segment -> segment.range().stream())
                    .reduce(TimeRange::span);
        }
    }

    /**
     * Says what is left as it is, although it is not current.
     *
     * @param fails whether the job is to fail for it, once the rest of its work is done
     */
    record Skip(Optional<TimeRange> range, String reason, boolean fails) implements Action {
        @Override
        public String verb() {
            return "skip";
        }
    }

    /** Returns whether a job must be run for this. */
    default boolean needsJob() {
        return !(this instanceof Skip skip) || skip.fails();
    }

    /** Changes the store alone. */
    record Replace(String verb, Optional<TimeRange> range, List<Segment> removed, List<Segment> added, String reason)
            implements Action {}
}

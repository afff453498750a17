package io.trinokylin.builder.plan;

import io.trinokylin.builder.source.ListedFile;
import io.trinokylin.store.model.Cuboid;
import io.trinokylin.store.segment.SourceFile;
import io.trinokylin.store.time.TimeRange;
import java.util.List;
import java.util.Optional;

/** How to bring one segment in line with the source and the model. {@link UpdatePlanner} chooses. */
public sealed interface UpdatePlan {
    /** Reads the segment's whole range into all its cuboids. */
    record Rebuild() implements UpdatePlan {}

    /** Reads the segment's files, which have not changed, into the cuboids that cannot be derived from those it has. */
    record AddCuboids(List<Cuboid> cuboids) implements UpdatePlan {}

    /**
     * Keeps the cuboids' rows, less those in a range, and appends the rows of some files.
     *
     * @param kept the files whose rows are exactly those that are kept
     */
    record Patch(Optional<TimeRange> cut, List<SourceFile> kept, List<ListedFile> appended) implements UpdatePlan {}

    /** Leaves the segment outdated, because the work needs the user's consent. */
    record Refuse(String reason) implements UpdatePlan {}
}

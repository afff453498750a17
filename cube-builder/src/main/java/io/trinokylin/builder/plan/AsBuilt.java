package io.trinokylin.builder.plan;

import io.trinokylin.builder.source.SourceState;
import io.trinokylin.store.db.SavedCube;
import io.trinokylin.store.model.Join;
import io.trinokylin.store.segment.LookupVersion;
import io.trinokylin.store.segment.Segment;
import io.trinokylin.store.time.TimeRange;

/**
 * A segment with {@code attributes: as_built} may hold the only copy of a lookup's old attributes, so only
 * {@code refresh} replaces them.
 */
final class AsBuilt {
    private AsBuilt() {}

    static boolean applies(SavedCube cube) {
        return !cube.model().joins(Join::frozen).isEmpty();
    }

    /** Returns whether reading a segment's rows again could give them other attributes than they have. */
    static boolean wouldChange(SavedCube cube, Segment segment, SourceState source) {
        return cube.model().joins(Join::frozen).stream().anyMatch(join -> {
            LookupVersion built = segment.lookups().get(join.id());
            return built != null && !Drift.isCurrent(built, source.lookup(join));
        });
    }

    static String refusal(SavedCube cube, Segment segment, String need) {
        return "Segment %s needs to be rebuilt, because %s. That would replace its as_built attributes with today's. To allow it, run: cube-builder refresh %s%s"
                .formatted(
                        segment.name(),
                        need,
                        cube.name(),
                        segment.range()
                                .map(range -> " --from %s --to %s"
                                        .formatted(TimeRange.format(range.start()), TimeRange.format(range.end())))
                                .orElse(""));
    }
}

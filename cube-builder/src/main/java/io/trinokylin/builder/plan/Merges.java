package io.trinokylin.builder.plan;

import static com.google.common.collect.ImmutableMap.toImmutableMap;
import static java.util.Objects.requireNonNull;

import io.trinokylin.store.db.SavedCube;
import io.trinokylin.store.model.Cuboid;
import io.trinokylin.store.segment.LookupVersion;
import io.trinokylin.store.segment.Segment;
import io.trinokylin.store.segment.SourceFile;
import io.trinokylin.store.task.Output;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/** Says which segments can become one. */
public final class Merges {
    private Merges() {}

    /** Returns why the segments, which are dated and in order, cannot be merged. */
    static Optional<String> obstacle(SavedCube cube, List<Segment> segments) {
        Map<String, Integer> holders = new HashMap<>();
        for (int index = 0; index < segments.size(); index++) {
            Segment segment = segments.get(index);
            if (segment.reserved()) {
                return Optional.of("segment %s is only reserved. Build it first".formatted(segment.name()));
            }
            if (index > 0
                    && !segments.get(index - 1)
                            .range()
                            .orElseThrow()
                            .end()
                            .equals(segment.range().orElseThrow().start())) {
                return Optional.of("there is a gap before segment %s. Build it first".formatted(segment.name()));
            }
            if (!compatible(cube, segments.getFirst(), segment)) {
                return Optional.of(
                        "segments %s and %s differ in their cuboids, or were built with different lookups. Run build first"
                                .formatted(segments.getFirst().name(), segment.name()));
            }
            segment.files().forEach(file -> holders.merge(file.version(), 1, Integer::sum));
        }
        // The merged segment will claim all of each file's rows in its range, so each part must have read its share.
        return segments.stream()
                .flatMap(segment -> segment.files().stream())
                .collect(toImmutableMap(SourceFile::version, SourceFile::span, (first, _) -> first))
                .entrySet()
                .stream()
                .filter(file -> segments.stream()
                                .filter(segment -> file.getValue().touches(segment.range()))
                                .count()
                        != holders.getOrDefault(file.getKey(), 0))
                .findFirst()
                .map(_ -> "they were built from different versions of the source. Run sync first");
    }

    /**
     * Returns the files that the merged segment claims. One that straddles segments has the content of all its parts.
     */
    public static List<SourceFile> files(List<Segment> segments) {
        return segments.stream()
                .flatMap(segment -> segment.files().stream())
                .collect(toImmutableMap(
                        SourceFile::version,
                        file -> file,
                        (left, right) -> new SourceFile(
                                left.version(),
                                left.partition(),
                                left.span(),
                                left.content().plus(right.content()))))
                .values()
                .asList();
    }

    static boolean compatible(SavedCube cube, Segment left, Segment right) {
        return left.fingerprint().equals(right.fingerprint())
                && Set.copyOf(left.excluded()).equals(Set.copyOf(right.excluded()))
                && cuboids(cube, left).equals(cuboids(cube, right))
                && !cuboids(cube, left).isEmpty()
                && left.lookups().keySet().equals(right.lookups().keySet())
                && left.lookups().entrySet().stream().allMatch(lookup -> {
                    LookupVersion other = requireNonNull(right.lookups().get(lookup.getKey()));
                    return lookup.getValue().holdsFor(other.version(), other.fingerprint());
                });
    }

    /** Returns the cube's cuboids that a segment can give, from their own files or from a parent's. */
    public static List<Cuboid> cuboids(SavedCube cube, Segment segment) {
        return cube.cube().cuboids().stream()
                .filter(cuboid -> {
                    Output.Target target = cube.target(cuboid);
                    return !segment.excluded().contains(cuboid.id())
                            && segment.smallest(target.dimensionIds(), target.stateIds())
                                    .isPresent();
                })
                .toList();
    }
}

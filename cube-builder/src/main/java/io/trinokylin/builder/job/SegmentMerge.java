package io.trinokylin.builder.job;

import static java.util.Objects.requireNonNull;

import com.google.common.collect.ImmutableMap;
import com.google.common.collect.Lists;
import com.google.common.collect.Maps;
import io.trinokylin.builder.plan.Action;
import io.trinokylin.builder.plan.Drift;
import io.trinokylin.builder.plan.Merges;
import io.trinokylin.builder.plan.Summaries;
import io.trinokylin.store.db.SavedCube;
import io.trinokylin.store.model.Join;
import io.trinokylin.store.segment.Bounds;
import io.trinokylin.store.segment.Segment;
import io.trinokylin.store.segment.StoredTable;
import io.trinokylin.store.task.Output;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;

/** Makes adjacent segments one, from their cuboids alone. */
final class SegmentMerge {
    private SegmentMerge() {}

    static Segment run(Passes passes, SavedCube cube, Action.Merge merge) {
        List<Segment> segments = merge.segments();
        Segment first = segments.getFirst();
        String step = "Merge %d segments into %s".formatted(segments.size(), Segment.name(merge.range()));
        List<Output.Target> targets =
                Merges.cuboids(cube, first).stream().map(cube::target).toList();
        Map<Output.Target, StoredTable> rows = Maps.toMap(
                targets,
                target -> concat(
                        segments,
                        segment -> Drift.find(segment, target)
                                .or(() -> segment.smallest(target.dimensionIds(), target.stateIds()))
                                .orElseThrow()));
        Map<Output.Target, StoredTable> tables =
                passes.derive(step, targets, target -> requireNonNull(rows.get(target)), "true");
        Map<String, StoredTable> summaries = new HashMap<>();
        Summaries.of(cube).forEach((id, target) -> {
            if (segments.stream().allMatch(segment -> segment.summaries().containsKey(id))) {
                summaries.put(
                        id,
                        passes.settle(
                                step,
                                target,
                                concat(
                                        segments,
                                        segment -> requireNonNull(
                                                segment.summaries().get(id)))));
            }
        });

        return Segment.of(
                merge.range(),
                first.fingerprint(),
                Merges.files(segments),
                ImmutableMap.copyOf(Maps.filterKeys(
                        first.lookups(), Lists.transform(cube.model().joins(), Join::id)::contains)),
                summaries,
                segments.stream().map(Segment::bounds).reduce(Bounds::span).orElseThrow(),
                targets.stream()
                        .map(target -> requireNonNull(tables.get(target)))
                        .toList(),
                first.excluded());
    }

    private static StoredTable concat(List<Segment> segments, Function<Segment, StoredTable> table) {
        StoredTable first = table.apply(segments.getFirst());
        return new StoredTable(
                first.dimensions(),
                first.states(),
                segments.stream()
                        .flatMap(segment -> table.apply(segment).files().stream())
                        .toList());
    }
}

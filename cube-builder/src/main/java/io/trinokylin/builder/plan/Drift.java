package io.trinokylin.builder.plan;

import static java.util.stream.Collectors.toSet;

import com.google.common.collect.Lists;
import io.trinokylin.builder.source.ListedFile;
import io.trinokylin.builder.source.SourceState;
import io.trinokylin.store.db.SavedCube;
import io.trinokylin.store.model.Bucketing;
import io.trinokylin.store.model.Column;
import io.trinokylin.store.model.Cuboid;
import io.trinokylin.store.model.Join;
import io.trinokylin.store.segment.LookupVersion;
import io.trinokylin.store.segment.Segment;
import io.trinokylin.store.segment.SourceFile;
import io.trinokylin.store.segment.StoredTable;
import io.trinokylin.store.task.Output;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;

/**
 * How a built segment differs from the source and the model.
 *
 * @param added files that it has not read
 * @param gone files that it has read and that are no longer there
 * @param lookups joins whose snapshot is not the current one
 * @param missing wanted cuboids that it does not have as they are now defined
 * @param buckets whether it lacks the table of a dimension's time buckets
 */
public record Drift(
        boolean fingerprint,
        List<ListedFile> added,
        List<SourceFile> gone,
        List<Join> lookups,
        List<Cuboid> missing,
        boolean buckets) {
    public static Drift of(SavedCube cube, Segment segment, SourceState source, List<Cuboid> wanted) {
        Set<String> read = segment.files().stream().map(SourceFile::version).collect(toSet());
        return new Drift(
                !segment.fingerprint().holdsIn(source.fact().info().fingerprint()),
                source.files(segment.range()).stream()
                        .filter(file -> !read.contains(file.version()))
                        .toList(),
                segment.files().stream()
                        .filter(file -> !source.spans().containsKey(file.version())
                                && !source.unlisted().contains(file.partition()))
                        .toList(),
                cube.model().joins().stream()
                        .filter(join -> Optional.ofNullable(segment.lookups().get(join.id()))
                                .filter(built -> hasColumns(cube, join, built)
                                        && (join.frozen() || isCurrent(built, source.lookup(join))))
                                .isEmpty())
                        .toList(),
                wanted.stream()
                        .filter(cuboid -> find(segment, cube.target(cuboid)).isEmpty())
                        .toList(),
                !Bucketing.of(cube.cube()).stream()
                                .allMatch(bucketing -> segment.summaries().containsKey(bucketing.summaryId()))
                        && !AsBuilt.wouldChange(cube, segment, source));
    }

    public static boolean isCurrent(LookupVersion built, SourceState.Table table) {
        return built.holdsFor(table.version(), table.info().fingerprint());
    }

    public static boolean hasColumns(SavedCube cube, Join join, LookupVersion built) {
        List<Column> columns = cube.model().columns(cube.cube(), join.alias());
        return join.snapshotted()
                ? built.snapshot().holds(Lists.transform(columns, Column::id), List.of())
                : built.fingerprint().columns().keySet().containsAll(Lists.transform(columns, Column::name));
    }

    /** Returns the segment's files for a target, less any state that the target no longer has. */
    public static Optional<StoredTable> find(Segment segment, Output.Target target) {
        List<String> dimensions = target.dimensionIds();
        return segment.cuboids().stream()
                .filter(table ->
                        table.dimensions().equals(dimensions) && table.states().containsAll(target.stateIds()))
                .findFirst()
                .map(table -> new StoredTable(dimensions, target.stateIds(), table.files()));
    }

    public boolean filesChanged() {
        return !added.isEmpty() || !gone.isEmpty();
    }

    /** Returns what differs, in words. Empty if nothing does. */
    public String describe() {
        List<String> parts = new ArrayList<>();
        if (fingerprint) {
            parts.add("the fact table's columns or settings changed");
        }
        if (filesChanged()) {
            parts.add("%d new and %d removed files".formatted(added.size(), gone.size()));
        }
        lookups.forEach(join -> parts.add("lookup " + join.alias() + " changed"));
        if (!missing.isEmpty()) {
            parts.add(missing.size() + " cuboids to build");
        } else if (buckets) {
            parts.add("its time buckets are not recorded");
        }
        return String.join("; ", parts);
    }
}

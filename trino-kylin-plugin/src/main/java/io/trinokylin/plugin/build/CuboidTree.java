package io.trinokylin.plugin.build;

import static java.util.Comparator.comparingInt;
import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.toSet;

import com.google.common.collect.ImmutableMap;
import com.google.common.collect.ImmutableSet;
import com.google.common.collect.Iterables;
import com.google.common.collect.Lists;
import com.google.common.collect.Maps;
import io.trinokylin.plugin.storage.Storage;
import io.trinokylin.plugin.vector.Comparisons;
import io.trinokylin.plugin.vector.DictionaryEncoder;
import io.trinokylin.plugin.vector.Vector;
import io.trinokylin.store.segment.StoredTable;
import io.trinokylin.store.task.Output;
import io.trinokylin.store.task.Written;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Set;
import java.util.TreeMap;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.BinaryOperator;
import java.util.function.Function;
import java.util.stream.Stream;

/**
 * The targets of one writer. Only the roots, which no other target covers, see the rows of the insert. Each of the
 * others is computed at the end from its smallest parent.
 */
final class CuboidTree {
    private static final long ALWAYS_SPARE = 16 << 20;

    /** Dimensions that are numbered together: those of one lookup, or a single other one. */
    private record Family(List<String> dimensions, Function<JoinedRows, KeyEncoding.Batch> encoder) {}

    private final CuboidSink.Factory services;
    private final Output output;
    private final ColumnBounds bounds;
    private final Map<String, DictionaryEncoder> encoders = new LinkedHashMap<>();
    private final List<Family> families = new ArrayList<>();
    private final List<CompositeEncoding> combinations = new ArrayList<>();
    private final Map<Output.Target, Set<String>> columns;
    private final List<MemoryCuboid> roots = new ArrayList<>();
    /** The other targets, by how many columns they have, most first. */
    private final NavigableMap<Integer, List<Output.Target>> levels = new TreeMap<>(Comparator.reverseOrder());

    CuboidTree(CuboidSink.Factory services, Output output, List<LookupRows> lookups) {
        this.services = services;
        this.output = output;
        this.bounds = new ColumnBounds(output, services::type);
        output.targets().stream()
                .flatMap(target -> target.dimensions().stream())
                .forEach(dimension -> encoders.computeIfAbsent(
                        dimension.id(), _ -> DictionaryEncoder.exact(services.type(dimension), services.hashes())));
        lookups.forEach(this::addFamily);
        Maps.filterKeys(encoders, id -> lookups.stream().noneMatch(lookup -> lookup.has(id)))
                .forEach((id, encoder) -> families.add(new Family(
                        List.of(id),
                        rows -> new KeyEncoding.Batch(
                                new KeyEncoding.Single(encoder),
                                encoder.encode(rows.column(id).block())))));
        this.columns = Maps.toMap(
                output.targets(),
                target -> ImmutableSet.copyOf(Iterables.concat(target.dimensionIds(), target.stateIds())));
        for (Output.Target target : columns.keySet().stream()
                .sorted(comparingInt(each -> -columnsOf(each).size()))
                .toList()) {
            if (roots.stream().anyMatch(root -> columnsOf(root.target()).containsAll(columnsOf(target)))) {
                levels.computeIfAbsent(columnsOf(target).size(), _ -> new ArrayList<>())
                        .add(target);
            } else {
                roots.add(create(target));
            }
        }
    }

    private void addFamily(LookupRows lookup) {
        List<String> dimensions = encoders.keySet().stream().filter(lookup::has).toList();
        KeyEncoding positions = lookup.encoding(encoders);
        CompositeEncoding all = new CompositeEncoding(dimensions, encoders);
        combinations.add(all);
        families.add(
                new Family(dimensions, rows -> all.encode(new KeyEncoding.Batch(positions, rows.positions(lookup)))));
    }

    private MemoryCuboid create(Output.Target target) {
        return new MemoryCuboid(
                target, Lists.transform(families, Family::dimensions), encoders, services.accumulators());
    }

    private Set<String> columnsOf(Output.Target target) {
        return requireNonNull(columns.get(target));
    }

    void add(JoinedRows rows) {
        bounds.addArguments(rows);
        List<KeyEncoding.Batch> keys =
                families.stream().map(family -> family.encoder().apply(rows)).toList();
        services.inParallel(roots, root -> {
            root.add(rows, keys, output.takesStates());
            return root;
        });
    }

    /**
     * Writes every target. The tree cannot be used afterwards. The check runs between batches, and may stop the work by
     * throwing.
     */
    Written write(Storage storage, Runnable check) {
        long spare = retainedBytes() / 2;
        Set<Output.Target> rootTargets =
                roots.stream().map(MemoryCuboid::target).collect(toSet());
        Map<String, int[]> ranks = ImmutableMap.copyOf(Maps.transformValues(
                encoders,
                encoder -> Comparisons.ranks(services.types().getTypeOperators(), encoder.type(), encoder.values())));
        Map<Output.Target, StoredTable> tables = new ConcurrentHashMap<>();
        // A cuboid stays in memory only while it is the smallest known parent of one that is still to come. Derived
        // ones stay only while together they take half of what the roots did, since a root can stand in for any of
        // them.
        Map<Output.Target, MemoryCuboid> parents = new ConcurrentHashMap<>();
        Function<MemoryCuboid, Output.Target> publish = cuboid -> {
            Set<String> own = columnsOf(cuboid.target());
            boolean stays = rootTargets.contains(cuboid.target())
                    || Stream.concat(Set.copyOf(parents.values()).stream(), Stream.of(cuboid))
                                    .filter(held -> !rootTargets.contains(held.target()))
                                    .mapToLong(MemoryCuboid::retainedBytes)
                                    .sum()
                            <= Math.max(spare, ALWAYS_SPARE);
            levels.values().stream()
                    .filter(_ -> stays)
                    .flatMap(List::stream)
                    .filter(child -> own.containsAll(columnsOf(child)))
                    .forEach(child ->
                            parents.merge(child, cuboid, BinaryOperator.minBy(comparingInt(MemoryCuboid::size))));
            tables.put(cuboid.target(), cuboid.write(storage, output, ranks, check));
            return cuboid.target();
        };
        roots.sort(comparingInt(MemoryCuboid::size).reversed());
        services.inParallel(roots, publish);
        roots.clear();
        while (!levels.isEmpty()) {
            services.inParallel(levels.pollFirstEntry().getValue(), target -> {
                MemoryCuboid child = create(target);
                child.addAll(requireNonNull(parents.remove(target)));
                return publish.apply(child);
            });
        }
        encoders.forEach((id, encoder) -> bounds.addDimension(id, new Vector(encoder.type(), encoder.values())));
        return new Written(
                output.targets().stream()
                        .map(target -> requireNonNull(tables.get(target)))
                        .toList(),
                bounds.get(),
                Map.of());
    }

    long retainedBytes() {
        return encoders.values().stream()
                        .mapToLong(DictionaryEncoder::retainedBytes)
                        .sum()
                + combinations.stream()
                        .mapToLong(CompositeEncoding::retainedBytes)
                        .sum()
                + roots.stream().mapToLong(MemoryCuboid::retainedBytes).sum();
    }
}

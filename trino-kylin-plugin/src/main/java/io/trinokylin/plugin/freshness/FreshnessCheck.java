package io.trinokylin.plugin.freshness;

import static java.util.Objects.requireNonNull;

import com.google.common.collect.Maps;
import com.google.errorprone.annotations.FormatMethod;
import io.trino.spi.connector.ConnectorTableHandle;
import io.trino.spi.predicate.TupleDomain;
import io.trino.spi.type.TypeManager;
import io.trinokylin.plugin.catalog.BuiltCube;
import io.trinokylin.plugin.catalog.BuiltSegment;
import io.trinokylin.plugin.match.Binding;
import io.trinokylin.plugin.query.NoMatch;
import io.trinokylin.plugin.query.Remainder;
import io.trinokylin.plugin.query.StarQuery;
import io.trinokylin.plugin.source.FileListing;
import io.trinokylin.plugin.source.Partitioning;
import io.trinokylin.plugin.source.Source;
import io.trinokylin.plugin.source.SourceLister;
import io.trinokylin.plugin.source.SourceLister.Request;
import io.trinokylin.plugin.source.SourceTable;
import io.trinokylin.store.model.Join;
import io.trinokylin.store.model.Model;
import io.trinokylin.store.segment.LookupVersion;
import io.trinokylin.store.segment.SchemaFingerprint;
import io.trinokylin.store.segment.Segment;
import io.trinokylin.store.time.Interval;
import java.time.Duration;
import java.util.HashMap;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.Stream;

/** Tells one query how fresh cubes are. It lists each table once, so every part of the query gets the same verdict. */
public final class FreshnessCheck {
    private final Source source;
    private final SourceLister lister;
    private final LookupPruning.Keys lookupKeys;
    private final LookupChanges lookupChanges;
    private final TypeManager types;
    private final IdentityHashMap<ConnectorTableHandle, SourceTable> tables = new IdentityHashMap<>();
    private final Map<Object, FileListing> listings = new HashMap<>();

    /** Compares a lookup's rows, once its files have changed. */
    public interface LookupChanges {
        /**
         * Returns whether each of a segment's rows is known to find in the listed files what it found when it was
         * built.
         */
        boolean findsSameRows(
                BuiltCube cube, Join join, Segment segment, ConnectorTableHandle scan, FileListing listing);
    }

    public FreshnessCheck(
            Source source,
            SourceLister lister,
            LookupPruning.Keys lookupKeys,
            LookupChanges lookupChanges,
            TypeManager types) {
        this.lookupChanges = lookupChanges;
        this.source = source;
        this.lister = lister;
        this.lookupKeys = lookupKeys;
        this.types = types;
    }

    public Freshness of(BuiltCube cube, StarQuery query, Binding binding) {
        if (!cube.saved().online()) {
            return stale(
                    "it is offline. Run: cube-builder online %s", cube.saved().name());
        }
        if (cube.segments().isEmpty()) {
            return stale(
                    "it is not built. Run: cube-builder build %s", cube.saved().name());
        }
        Model model = cube.model();
        Request visible = request(binding.table(query, model.factAlias()));
        Partitioning partitioning = visible.table().partitioning();
        LookupPruning unpruned = LookupPruning.none(binding, model, partitioning);
        Map<Join, Request> lookups =
                Maps.toMap(binding.joins(model), join -> request(binding.table(query, join.alias())));
        visible.table().validateScan(unpruned.partitions());
        lookups.values().forEach(lookup -> lookup.table().validateScan(TupleDomain.all()));
        if (unpruned.partitions().isNone()) {
            return new Freshness.Fresh(
                    new Coverage(cube, partitioning, TupleDomain.none(), _ -> false, FileListing.of(Map.of(), 0)));
        }

        // With a grace period, one listing of everything serves more queries than many small ones would.
        Optional<Duration> grace = cube.cube().refresh().gracePeriod().map(Interval::typicalLength);
        LookupPruning pruning =
                grace.isPresent() ? unpruned : LookupPruning.of(cube, binding, partitioning, lookupKeys, types);
        Function<LookupPruning, Comparison> compared = partitions -> new Comparison(
                cube,
                binding,
                partitions,
                new Request(visible.scan(), visible.table(), partitions.partitions()),
                lookups,
                lookupChanges);
        Comparison comparison = compared.apply(pruning);
        if (grace.isEmpty()) {
            Freshness verdict = compare(comparison, Map.of());
            // A lookup that has changed may have keys for other partitions than its snapshot has.
            return verdict instanceof Freshness.Stale && !pruning.equals(unpruned)
                    ? compare(compared.apply(unpruned), Map.of())
                    : verdict;
        }
        Map<Object, FileListing> recalled = new HashMap<>();
        comparison
                .requests()
                .forEach(request ->
                        lister.recall(request, grace.get()).ifPresent(listing -> recalled.put(request.key(), listing)));
        Freshness verdict = compare(comparison, recalled);
        // The segments may be newer than a recalled listing, so only a new one can show that they are outdated.
        return verdict instanceof Freshness.Fresh || recalled.isEmpty() ? verdict : compare(comparison, Map.of());
    }

    /** Returns whether a snapshot was taken of the very files that a lookup has now. */
    public boolean isCurrent(StarQuery.Table lookup, LookupVersion built) {
        Request request = request(lookup);
        listings.putAll(lister.list(source, listings.containsKey(request.key()) ? List.of() : List.of(request)));
        return built.holdsFor(
                requireNonNull(listings.get(request.key())).digest(),
                request.table().fingerprint());
    }

    /**
     * * Returns whether the query's own transaction sees all the files of a remainder. A listing that it shared with
     * other queries may be a moment older.
     */
    public boolean canRead(StarQuery.Table fact, Remainder remainder) {
        return SourceLister.hasAll(source, request(fact).table(), remainder.files());
    }

    private Request request(StarQuery.Table table) {
        return new Request(table.scan(), tables.computeIfAbsent(table.scan(), source::table), TupleDomain.all());
    }

    private Freshness compare(Comparison comparison, Map<Object, FileListing> recalled) {
        listings.putAll(lister.list(
                source,
                comparison
                        .requests()
                        .filter(request -> !recalled.containsKey(request.key()) && !listings.containsKey(request.key()))
                        .toList()));
        Function<Request, FileListing> listing =
                request -> requireNonNull(recalled.getOrDefault(request.key(), listings.get(request.key())));
        Freshness verdict = comparison.verdict(listing);
        if (verdict instanceof Freshness.Fresh
                && comparison.cube().cube().refresh().gracePeriod().isPresent()) {
            comparison.requests().forEach(request -> lister.remember(request, listing.apply(request)));
        }
        return verdict;
    }

    @FormatMethod
    private static Freshness stale(String format, Object... arguments) {
        return new Freshness.Stale(new NoMatch(NoMatch.Stage.FRESHNESS, format, arguments));
    }

    /**
     * A cube, and the listings that it is compared with. A lookup that the query leaves out cannot change its rows,
     * since its key was unique.
     */
    private record Comparison(
            BuiltCube cube,
            Binding binding,
            LookupPruning pruning,
            Request fact,
            Map<Join, Request> lookups,
            LookupChanges changes) {
        Stream<Request> requests() {
            return Stream.concat(Stream.of(fact), lookups.values().stream());
        }

        Freshness verdict(Function<Request, FileListing> listings) {
            Coverage coverage = new Coverage(
                    cube,
                    fact.table().partitioning(),
                    fact.partitions(),
                    range -> binding.mayMatch(cube.model(), fact.table().partitioning(), range),
                    listings.apply(fact));
            for (Map.Entry<Join, Request> lookup : lookups.entrySet()) {
                Join join = lookup.getKey();
                SchemaFingerprint fingerprint = lookup.getValue().table().fingerprint();
                FileListing listing = listings.apply(lookup.getValue());
                String version = listing.digest();
                LookupVersion pruner = pruning.snapshots().get(join);
                if (pruner != null && !pruner.holdsFor(version, fingerprint)) {
                    return stale(
                            "lookup %s has changed since the last build. Run: cube-builder sync %s",
                            join.table(), cube.saved().name());
                }
                for (BuiltSegment segment : coverage.segments()) {
                    LookupVersion built = segment.segment().lookups().get(join.id());
                    boolean holds = built != null
                            && (join.frozen()
                                    || built.holdsFor(version, fingerprint)
                                    || (built.fingerprint().holdsIn(fingerprint)
                                            && changes.findsSameRows(
                                                    cube,
                                                    join,
                                                    segment.segment(),
                                                    lookup.getValue().scan(),
                                                    listing)));
                    if (!holds) {
                        return stale(
                                "lookup %s has changed since segment %s was built. Run: cube-builder sync %s",
                                join.table(),
                                segment.segment().name(),
                                cube.saved().name());
                    }
                }
            }
            return coverage.verdict(fact.table().fingerprint());
        }
    }
}

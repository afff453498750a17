package io.trinokylin.plugin.match;

import static io.trino.spi.type.BooleanType.BOOLEAN;

import com.google.common.collect.Lists;
import com.google.common.collect.Streams;
import io.trino.spi.predicate.Domain;
import io.trino.spi.type.Type;
import io.trinokylin.plugin.catalog.BuiltCube;
import io.trinokylin.plugin.catalog.BuiltSegment;
import io.trinokylin.plugin.expr.Condition;
import io.trinokylin.plugin.expr.Domains;
import io.trinokylin.plugin.expr.Expr;
import io.trinokylin.plugin.expr.Expr.Field;
import io.trinokylin.plugin.query.NoMatch;
import io.trinokylin.plugin.read.Reading;
import io.trinokylin.plugin.scan.LookupJoin;
import io.trinokylin.plugin.source.Partitioning;
import io.trinokylin.store.model.Bucketing;
import io.trinokylin.store.model.Cuboid;
import io.trinokylin.store.model.Join;
import io.trinokylin.store.model.State;
import io.trinokylin.store.segment.Segment;
import io.trinokylin.store.segment.StoredTable;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Chooses, for each segment, the cheapest cuboid that has a query's keys, filters and states. */
final class CuboidChooser {
    private final BuiltCube cube;
    private final Routes routes;
    private final Partitioning partitioning;
    private final List<Expr> keys;
    private final List<Filter> filters = new ArrayList<>();

    private CuboidChooser(Routes routes, Partitioning partitioning, List<Expr> keys) {
        this.cube = routes.cube();
        this.routes = routes;
        this.partitioning = partitioning;
        this.keys = keys;
    }

    /** Fails unless the cube defines a cuboid for the keys, the filters, and some way to compute each aggregate. */
    static CuboidChooser of(
            Routes routes, Partitioning partitioning, List<Expr> keys, List<List<Derivation>> aggregates)
            throws NoMatch {
        CuboidChooser chooser = new CuboidChooser(routes, partitioning, keys);
        routes.checkSession();
        Map<Expr, Domain> modelled = routes.modelFilter();
        List<Route> needed = new ArrayList<>();
        for (Expr key : keys) {
            needed.add(routes.require(key));
        }
        for (List<Derivation> ways : aggregates) {
            if (ways.stream().noneMatch(way -> chooser.isPossible(way, Route.Contents.EVERYTHING))) {
                for (Expr value : ways.getFirst().expressions(routes).toList()) {
                    routes.require(value);
                }
            }
        }
        needed.addAll(chooser.addFilters(modelled));
        if (routes.cube().cube().cuboids().stream().noneMatch(cuboid -> chooser.fits(cuboid, needed, aggregates))) {
            throw new NoMatch(
                    NoMatch.Stage.CUBOIDS,
                    "no cuboid has all of %s. Add that list to the cube's cuboids",
                    chooser.names(needed, Lists.transform(aggregates, List::getFirst)));
        }
        return chooser;
    }

    /** Returns the routes of the filters that only a cuboid can apply. */
    private List<Route> addFilters(Map<Expr, Domain> modelled) throws NoMatch {
        List<Route> joinedAtQuery = new ArrayList<>();
        for (Join join : cube.model()
                .joins(join -> !join.precomputed() && routes.binding().inner().contains(join.alias()))) {
            Field matched = LookupJoin.matched(join.alias());
            joinedAtQuery.add(routes.requireKey(join, matched));
            filters.add(new Filter(Condition.isTrue(matched), joinedAtQuery.getLast(), Domain.all(BOOLEAN)));
        }
        List<Route> needed = new ArrayList<>();
        for (Condition condition : routes.binding().conditions()) {
            Domain known = modelled.getOrDefault(
                    condition.expression(), Domain.all(condition.expression().type()));
            // The choice of segments may be enough to apply a condition on how they are cut, or on a measure's range.
            boolean optional = Domains.contains(condition.domain(), known)
                    || isDecidedByBounds(condition)
                    || (condition.expression() instanceof Field field
                            && (isPartitionKey(field) || isTimeColumn(field)));
            Route route = routes.ofTested(condition.expression());
            filters.add(new Filter(condition, optional ? route : routes.require(condition.expression(), route), known));
            if (!optional) {
                needed.add(filters.getLast().route());
            }
        }
        needed.addAll(joinedAtQuery);
        bucketKeys().forEach(needed::add);
        return needed;
    }

    private boolean isDecidedByBounds(Condition condition) {
        ValueFacts facts = routes.facts();
        return facts.isRecorded(condition.expression())
                && facts.holdsEverywhere(segment -> {
                    Domain actual = facts.domain(condition.expression(), segment);
                    return !condition.domain().overlaps(actual) || Domains.contains(condition.domain(), actual);
                });
    }

    /** Every cuboid must have the dimensions of the buckets, so that all of an edge's rows can be left out. */
    private Stream<Route> bucketKeys() {
        return routes.bucketings().stream()
                .map(routes::stored)
                .map(key -> contents ->
                        Optional.<Expr>of(key).filter(_ -> contents.columns().test(key.name())));
    }

    private boolean fits(Cuboid cuboid, List<Route> needed, List<List<Derivation>> aggregates) {
        // Beside its own dimensions, a cuboid has the flags of the joins and, unless it is an index, every state.
        Route.Contents contents = new Route.Contents(
                id -> cube.cube().dimension(id).isPresent()
                        ? cuboid.dimensions().contains(id)
                        : !cuboid.index()
                                || id.equals(State.ROWS.id())
                                || cube.states().stream()
                                        .noneMatch(state -> state.id().equals(id)),
                _ -> true);
        return Route.from(needed, contents).isPresent()
                && aggregates.stream().allMatch(ways -> ways.stream().anyMatch(way -> isPossible(way, contents)));
    }

    private boolean isPossible(Derivation way, Route.Contents contents) {
        return way.inputs().from(Available.in(routes, contents)).isPresent();
    }

    List<Type> keyTypes() {
        return keys.stream().map(Expr::type).toList();
    }

    /**
     * Returns what to read from a segment, which is nothing if its bounds rule out every row. Fails if it has no
     * fitting cuboid.
     */
    Optional<Choice> choose(BuiltSegment built, List<Derivation.Slot> slots, List<Derivation> ways) throws NoMatch {
        Segment segment = built.segment();
        List<Filter> open = new ArrayList<>();
        for (Filter filter : filters) {
            Domain actual = knownValues(filter, built).intersect(filter.modelled());
            if (!filter.condition().domain().overlaps(actual)) {
                return Optional.empty();
            }
            if (!Domains.contains(filter.condition().domain(), actual)) {
                open.add(filter);
            }
        }
        routes.binding().assumptions().check(built);
        List<String> matched = routes.binding().joins(cube.model()).stream()
                .filter(join -> join.precomputed()
                        && routes.binding().inner().contains(join.alias())
                        && segment.hasOrphans(join))
                .map(join -> join.matched().id())
                .toList();
        List<Route> needed = Streams.concat(
                        keys.stream().map(routes::of), open.stream().map(Filter::route), bucketKeys())
                .toList();
        if (!routes.bucketings().stream()
                .allMatch(bucketing -> segment.summaries().containsKey(bucketing.summaryId()))) {
            throw new NoMatch(
                    NoMatch.Stage.PARTIAL,
                    "segment %s has not recorded its time buckets. Run: cube-builder build %s",
                    segment.name(),
                    cube.saved().name());
        }
        Predicate<String> inSnapshots = id -> segment.lookups().values().stream()
                .anyMatch(lookup -> lookup.snapshot().dimensions().contains(id));

        Choice best = null;
        for (StoredTable cuboid : segment.cuboids()) {
            Route.Contents contents = new Route.Contents(
                    id -> cuboid.dimensions().contains(id) || cuboid.states().contains(id), inSnapshots);
            Optional<List<Expr>> routed =
                    cuboid.dimensions().containsAll(matched) ? Route.from(needed, contents) : Optional.empty();
            if (routed.isEmpty()) {
                continue;
            }
            List<Condition> conditions = Stream.concat(
                            matched.stream().map(id -> Condition.isTrue(Field.stored(id, BOOLEAN))),
                            IntStream.range(0, open.size())
                                    .mapToObj(index -> new Condition(
                                            routed.get().get(keys.size() + index),
                                            open.get(index).condition().domain())))
                    .toList();
            double cost = Cost.rowsRead(cuboid, conditions);
            if (best == null
                    || cost < best.rowsRead()
                    || (cost == best.rowsRead() && cuboid.rows() < best.cuboid().rows())) {
                best = reading(segment, contents, conditions, routed.get().subList(0, keys.size()), slots)
                        .map(reading -> new Choice(segment, cuboid, reading, cost))
                        .orElse(best);
            }
        }
        if (best == null) {
            for (Filter filter : open) {
                if (filter.route().from(Route.Contents.EVERYTHING).isEmpty()) {
                    routes.require(filter.condition().expression());
                }
            }
            Available whenBuilt = Available.in(routes, Route.Contents.EVERYTHING, fact -> fact.test(segment));
            if (slots.stream().anyMatch(slot -> slot.inputs().from(whenBuilt).isEmpty())) {
                throw new NoMatch(
                        NoMatch.Stage.PARTIAL,
                        "in segment %s, NULLs or large values may keep an aggregate from following from the cube's measures. Add that aggregate to them",
                        segment.name());
            }
            throw new NoMatch(
                    NoMatch.Stage.PARTIAL,
                    "segment %s has no built cuboid with %s and the query's measures. Run: cube-builder build %s",
                    segment.name(),
                    names(needed, ways),
                    cube.saved().name());
        }
        return Optional.of(best);
    }

    /** Returns nothing if the cuboid cannot fill one of the slots. */
    private Optional<Reading> reading(
            Segment segment,
            Route.Contents contents,
            List<Condition> conditions,
            List<Expr> routedKeys,
            List<Derivation.Slot> slots) {
        List<Expr> values = new ArrayList<>(routedKeys);
        // Keys and masks are computed for every row, so a value that a mask guards must not share their positions.
        Function<Expr, Integer> position = value -> {
            values.add(routes.of(value).from(contents).orElseThrow());
            return values.size() - 1;
        };
        List<Reading.Feed> feeds = new ArrayList<>();
        Available available = Available.in(routes, contents, fact -> fact.test(segment));
        for (int slot = 0; slot < slots.size(); slot++) {
            Optional<List<Inputs.Input>> inputs = slots.get(slot).inputs().from(available);
            if (inputs.isEmpty()) {
                return Optional.empty();
            }
            for (Inputs.Input input : inputs.get()) {
                feeds.add(new Reading.Feed(
                        slot,
                        input.stored(),
                        input.complement(),
                        input.value().map(position),
                        input.mask().map(position),
                        input.scaling().map(scaling -> scaling.map(position))));
            }
        }
        return Optional.of(new Reading(
                conditions,
                values,
                feeds,
                routes.lookups(
                        Stream.concat(values.stream(), conditions.stream().map(Condition::expression)),
                        contents,
                        segment),
                List.of()));
    }

    /** Returns a domain that holds all the values that a filter's expression has in a segment. */
    private Domain knownValues(Filter filter, BuiltSegment built) {
        Expr expression = filter.condition().expression();
        Domain known = filter.route().from(Route.Contents.EVERYTHING).orElse(expression) instanceof Field stored
                        && stored.inFiles()
                ? built.bounds(stored)
                : Domain.all(expression.type());
        if (expression instanceof Field field && isPartitionKey(field)) {
            return built.partitionValues(partitioning, field.name());
        }
        if (routes.facts().isRecorded(expression)) {
            known = known.intersect(routes.facts().domain(expression, built.segment()));
        }
        for (Bucketing bucketing : cube.bucketings()) {
            if (expression instanceof Field field && Routes.is(field, bucketing.column())) {
                known = known.intersect(built.extent(bucketing.column(), field.type()));
            }
        }
        if (expression instanceof Field field && isTimeColumn(field)) {
            return known.intersect(TimeDomains.of(
                    cube.model().time().orElseThrow(), built.segment().range(), field.type()));
        }
        return known;
    }

    private boolean isPartitionKey(Field field) {
        return field.relation().equals(cube.model().factAlias()) && partitioning.prunesBy(field.name());
    }

    private boolean isTimeColumn(Field field) {
        return cube.model()
                .time()
                .filter(axis -> Routes.is(field, axis.column()))
                .isPresent();
    }

    private List<String> names(List<Route> needed, List<Derivation> ways) {
        return routes.dimensionNames(Stream.concat(
                        needed.stream(),
                        ways.stream().flatMap(way -> way.expressions(routes)).map(routes::of))
                .flatMap(route -> route.from(Route.Contents.EVERYTHING).stream()));
    }
}

package io.trinokylin.plugin.match;

import static io.trino.spi.type.BooleanType.BOOLEAN;

import io.trino.plugin.hive.HiveColumnHandle;
import io.trino.plugin.hive.HiveTableHandle;
import io.trino.spi.predicate.Domain;
import io.trino.spi.predicate.TupleDomain;
import io.trino.spi.type.TypeUtils;
import io.trinokylin.plugin.catalog.CubeView;
import io.trinokylin.plugin.catalog.SegmentView;
import io.trinokylin.plugin.expr.Condition;
import io.trinokylin.plugin.expr.Expr;
import io.trinokylin.plugin.expr.Expr.Field;
import io.trinokylin.plugin.expr.Restrictions;
import io.trinokylin.plugin.query.Aggregation;
import io.trinokylin.plugin.query.Wanted;
import io.trinokylin.plugin.read.CubeSplit;
import io.trinokylin.plugin.read.Rollup;
import io.trinokylin.plugin.scan.LookupJoin;
import io.trinokylin.plugin.source.HiveTables;
import io.trinokylin.plugin.source.TimeDomains;
import io.trinokylin.store.measure.State;
import io.trinokylin.store.measure.StoredState;
import io.trinokylin.store.model.Join;
import io.trinokylin.store.model.Model;
import io.trinokylin.store.model.RowFilter;
import io.trinokylin.store.segment.Segment;
import io.trinokylin.store.segment.StoredTable;
import io.trinokylin.store.time.TimeAxis;
import io.trinokylin.store.time.TimeRange;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Matches one aggregation with one cube. It is a pure function of the two, and reads neither files nor the store. */
final class CubeMatcher {
    /** A condition, and the values that the model's own filter leaves its expression. */
    private record Filter(Condition condition, Route route, Domain modelled) {}

    private final CubeView cube;
    private final Binding binding;
    private final HiveTableHandle fact;
    private final Routes routes;
    private final Rollup rollup;
    private final List<Route> values = new ArrayList<>();
    private final List<Filter> filters = new ArrayList<>();
    private final List<String> states;

    /**
     * Fails if no cuboid that the cube defines could answer, whatever has been built.
     *
     * @param usable the states that aggregates may be taken from
     */
    CubeMatcher(
            CubeView cube,
            Binding binding,
            HiveTableHandle fact,
            Aggregation aggregation,
            Routes routes,
            List<State> usable,
            boolean approximateDistinct)
            throws NoMatch {
        this.cube = cube;
        this.binding = binding;
        this.fact = fact;
        this.routes = routes;
        Wanted wanted = aggregation.wanted();
        List<Expr> keys = wanted.kind() == Wanted.Kind.TOP ? List.of() : aggregation.keys();
        MeasureMatcher measures = new MeasureMatcher(usable, routes, keys, approximateDistinct);
        List<Rollup.Result> results = new ArrayList<>();
        for (Aggregation.Aggregate call :
                wanted.kind() == Wanted.Kind.ROWS ? List.of(Aggregation.Aggregate.ROWS) : aggregation.aggregates()) {
            results.add(
                    wanted.kind() == Wanted.Kind.TOP
                            ? measures.matchTop(aggregation.keys().getFirst(), call, wanted.limit())
                            : measures.match(call));
        }
        this.rollup = new Rollup(keys.stream().map(Expr::type).toList(), measures.slots(), results, wanted);
        Map<Expr, Domain> modelled = modelled();
        this.states = rollup.states().stream().map(StoredState::id).toList();
        for (Expr value : measures.values()) {
            values.add(routes.require(value));
        }
        List<Route> joinedAtQuery = new ArrayList<>();
        for (Join join : cube.model()
                .joins(join -> !join.precomputed() && binding.inner().contains(join.alias()))) {
            Field matched = LookupJoin.matched(join.alias());
            joinedAtQuery.add(routes.requireKey(join, matched));
            filters.add(new Filter(Condition.isTrue(matched), joinedAtQuery.getLast(), Domain.all(BOOLEAN)));
        }
        List<Route> needed = new ArrayList<>(values);
        for (Condition condition : binding.conditions()) {
            // The choice of segments may be enough to enforce a condition on how they are cut.
            Domain known = modelled.getOrDefault(
                    condition.expression(), Domain.all(condition.expression().type()));
            boolean optional = condition.domain().contains(known)
                    || (condition.expression() instanceof Field field
                            && (partitionColumn(field).isPresent() || isTimeColumn(field)));
            filters.add(new Filter(
                    condition,
                    optional ? routes.of(condition.expression()) : routes.require(condition.expression()),
                    known));
            if (!optional) {
                needed.add(filters.getLast().route());
            }
        }
        needed.addAll(joinedAtQuery);
        if (cube.cube().cuboids().stream()
                .filter(cuboid -> !cuboid.index() || states.stream().allMatch(State.ROWS.id()::equals))
                .noneMatch(cuboid -> Route.from(needed, new Route.Contents(cuboid.dimensions()::contains, _ -> true))
                        .isPresent())) {
            throw new NoMatch(
                    NoMatch.Stage.CUBOIDS,
                    "no cuboid has all of %s. Add that list to the cube's cuboids",
                    names(needed));
        }
    }

    /** Returns what the model's filter says of the query's expressions, and fails unless the query's own filter implies it. */
    private Map<Expr, Domain> modelled() throws NoMatch {
        Map<Expr, Domain> domains = new HashMap<>();
        for (RowFilter.Restriction restriction :
                cube.model().filter().map(RowFilter::restrictions).orElse(List.of())) {
            Condition implying = binding.conditions().stream()
                    .filter(condition -> routes.matches(condition.expression(), restriction.form())
                            && condition
                                    .expression()
                                    .type()
                                    .getDisplayName()
                                    .equals(restriction.form().type()))
                    .filter(condition -> Restrictions.domain(
                                    restriction, condition.expression().type())
                            .contains(condition.domain()))
                    .findFirst()
                    .orElseThrow(() -> new NoMatch(
                            NoMatch.Stage.JOINS,
                            "it holds only the rows where %s, and the query's filter does not imply that",
                            cube.model().filter().orElseThrow().sql()));
            domains.put(
                    implying.expression(),
                    Restrictions.domain(restriction, implying.expression().type()));
        }
        return domains;
    }

    Rollup rollup() {
        return rollup;
    }

    /** Returns the partitions of the fact table that the query can see. */
    static TupleDomain<String> partitions(Binding binding, Model model, HiveTableHandle fact) {
        Map<String, Domain> domains = new HashMap<>();
        for (Condition condition : binding.conditions()) {
            if (condition.expression() instanceof Field field
                    && field.relation().equals(model.factAlias())
                    && HiveTables.partitionColumn(fact, field.name()).isPresent()) {
                domains.put(field.name(), condition.domain());
            }
        }
        return TupleDomain.withColumnDomains(domains);
    }

    /** Returns whether the query may see rows of a range or, given none, undated rows. */
    static boolean mayMatch(Binding binding, Model model, Optional<TimeRange> range) {
        return model.time().stream()
                .allMatch(axis -> binding.conditions().stream()
                        .allMatch(condition -> !(condition.expression() instanceof Field field && is(field, axis))
                                || condition.domain().overlaps(TimeDomains.of(axis, range, field.type()))));
    }

    /** Returns what to read from a segment, which is nothing if its bounds rule out every row. */
    Optional<Choice> choose(SegmentView view) throws NoMatch {
        Segment segment = view.segment();
        List<Condition> conditions = new ArrayList<>();
        for (Join join : binding.joins(cube.model())) {
            if (join.precomputed() && binding.inner().contains(join.alias()) && segment.hasOrphans(join)) {
                conditions.add(Condition.isTrue(new Field("", join.matched().id(), BOOLEAN)));
            }
        }
        List<String> matched = conditions.stream()
                .map(condition -> ((Field) condition.expression()).name())
                .toList();
        List<Filter> open = new ArrayList<>();
        for (Filter filter : filters) {
            Domain actual = knownValues(filter, view).intersect(filter.modelled());
            if (!filter.condition().domain().overlaps(actual)) {
                return Optional.empty();
            }
            if (!filter.condition().domain().contains(actual)) {
                open.add(filter);
            }
        }
        List<Route> needed =
                Stream.concat(values.stream(), open.stream().map(Filter::route)).toList();
        Predicate<String> inSnapshots = id -> segment.lookups().values().stream()
                .anyMatch(lookup -> lookup.snapshot().dimensions().contains(id));
        Choice best = null;
        for (StoredTable cuboid : segment.cuboids()) {
            Route.Contents contents = new Route.Contents(cuboid.dimensions()::contains, inSnapshots);
            Optional<List<Expr>> routed =
                    cuboid.holds(matched, states) ? Route.from(needed, contents) : Optional.empty();
            if (routed.isPresent()) {
                List<Condition> all = new ArrayList<>(conditions);
                IntStream.range(0, open.size())
                        .forEach(index -> all.add(new Condition(
                                routed.get().get(values.size() + index),
                                open.get(index).condition().domain())));
                double cost = Cost.rowsRead(cuboid, all);
                if (best == null
                        || cost < best.rowsRead()
                        || (cost == best.rowsRead()
                                && cuboid.rows() < best.cuboid().rows())) {
                    CubeSplit.Reading reading = new CubeSplit.Reading(
                            all,
                            routed.get().subList(0, values.size()),
                            routes.lookups(routed.get().stream(), contents, segment));
                    best = new Choice(segment, cuboid, reading, cost);
                }
            }
        }
        if (best == null) {
            for (Filter filter : open) {
                if (filter.route().from(Route.Contents.EVERYTHING).isEmpty()) {
                    routes.require(filter.condition().expression());
                }
            }
            throw new NoMatch(
                    NoMatch.Stage.FRESHNESS,
                    "segment %s has no built cuboid with %s and the query's measures. Run: cube-builder build %s",
                    segment.name(),
                    names(needed),
                    cube.saved().name());
        }
        return Optional.of(best);
    }

    /** Returns a domain that holds all the values that a filter's expression has in a segment. */
    private Domain knownValues(Filter filter, SegmentView view) {
        Expr expression = filter.condition().expression();
        Domain known = filter.route().from(Route.Contents.EVERYTHING).orElse(expression) instanceof Field stored
                        && stored.relation().isEmpty()
                ? view.bounds(stored)
                : Domain.all(expression.type());
        if (expression instanceof Field field) {
            Optional<HiveColumnHandle> partitionColumn = partitionColumn(field);
            if (partitionColumn.isPresent()) {
                return view.partitionValues(fact, partitionColumn.get());
            }
            if (isTimeColumn(field)) {
                return known.intersect(TimeDomains.of(
                        cube.model().time().orElseThrow(), view.segment().range(), field.type()));
            }
        }
        return known;
    }

    private Optional<HiveColumnHandle> partitionColumn(Field field) {
        return field.relation().equals(cube.model().factAlias()) && !TypeUtils.typeHasNaN(field.type())
                ? HiveTables.partitionColumn(fact, field.name())
                : Optional.empty();
    }

    private boolean isTimeColumn(Field field) {
        return cube.model().time().filter(axis -> is(field, axis)).isPresent();
    }

    private static boolean is(Field field, TimeAxis axis) {
        return field.relation().equals(axis.column().alias())
                && field.name().equals(axis.column().name())
                && field.type().getDisplayName().equals(axis.column().type());
    }

    private List<String> names(List<Route> needed) {
        return routes.dimensionNames(needed.stream().flatMap(route -> route.from(Route.Contents.EVERYTHING).stream()));
    }
}

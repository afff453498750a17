package io.trinokylin.plugin.match;

import static io.trino.spi.type.BooleanType.BOOLEAN;

import com.google.common.collect.Iterables;
import com.google.common.collect.Lists;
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
import io.trinokylin.plugin.read.Reading;
import io.trinokylin.plugin.read.Rollup;
import io.trinokylin.plugin.scan.LookupJoin;
import io.trinokylin.plugin.source.HiveTables;
import io.trinokylin.plugin.source.TimeDomains;
import io.trinokylin.store.measure.State;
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
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Matches one aggregation with one cube. It is a pure function of the two, and reads neither files nor the store. */
final class CubeMatcher {
    private static final int MOST_COMBINATIONS = 256;

    /** A condition, and the values that the model's own filter leaves its expression. */
    private record Filter(Condition condition, Route route, Domain modelled) {}

    private final CubeView cube;
    private final Binding binding;
    private final HiveTableHandle fact;
    private final Routes routes;
    private final Wanted wanted;
    private final List<Expr> keys;
    private final List<Filter> filters = new ArrayList<>();

    /** For each aggregate, the ways to compute it. */
    private final List<List<Derivation>> aggregates = new ArrayList<>();

    /** A roll-up, and what it reads from each segment. */
    record Match(Rollup rollup, List<Choice> choices) {}

    /** Turns a match into an answer, or says why it will not do. */
    interface Acceptor<T> {
        T accept(Match match) throws NoMatch;
    }

    /** Fails if no cuboid that the cube defines could answer, whatever has been built. */
    CubeMatcher(
            CubeView cube,
            Binding binding,
            HiveTableHandle fact,
            Aggregation aggregation,
            Routes routes,
            boolean approximateDistinct)
            throws NoMatch {
        this.cube = cube;
        this.binding = binding;
        this.fact = fact;
        this.routes = routes;
        this.wanted = aggregation.wanted();
        this.keys = wanted.kind() == Wanted.Kind.TOP ? List.of() : aggregation.keys();
        MeasureMatcher measures = new MeasureMatcher(cube.states(), routes, approximateDistinct);
        for (Aggregation.Aggregate call :
                wanted.kind() == Wanted.Kind.ROWS ? List.of(Aggregation.Aggregate.ROWS) : aggregation.aggregates()) {
            aggregates.add(
                    wanted.kind() == Wanted.Kind.TOP
                            ? measures.matchTop(aggregation.keys().getFirst(), call, wanted.limit())
                            : measures.match(call));
        }
        Map<Expr, Domain> modelled = modelled(cube, binding, routes);
        List<Route> needed = new ArrayList<>();
        for (Expr key : keys) {
            needed.add(routes.require(key));
        }
        for (List<Derivation> ways : aggregates) {
            if (ways.stream().noneMatch(way -> isPossible(way, _ -> true, Route.Contents.EVERYTHING))) {
                for (Expr value : ways.getFirst().expressions().toList()) {
                    routes.require(value);
                }
            }
        }
        List<Route> joinedAtQuery = new ArrayList<>();
        for (Join join : cube.model()
                .joins(join -> !join.precomputed() && binding.inner().contains(join.alias()))) {
            Field matched = LookupJoin.matched(join.alias());
            joinedAtQuery.add(routes.requireKey(join, matched));
            filters.add(new Filter(Condition.isTrue(matched), joinedAtQuery.getLast(), Domain.all(BOOLEAN)));
        }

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
        if (cube.cube().cuboids().stream().noneMatch(cuboid -> {
            Route.Contents contents = new Route.Contents(cuboid.dimensions()::contains, _ -> true);
            return Route.from(needed, contents).isPresent()
                    && aggregates.stream()
                            .allMatch(ways -> ways.stream()
                                    .anyMatch(way -> isPossible(
                                            way, id -> !cuboid.index() || id.equals(State.ROWS.id()), contents)));
        })) {
            throw new NoMatch(
                    NoMatch.Stage.CUBOIDS,
                    "no cuboid has all of %s. Add that list to the cube's cuboids",
                    names(needed, Lists.transform(aggregates, List::getFirst)));
        }
    }

    private boolean isPossible(Derivation way, Predicate<String> states, Route.Contents contents) {
        return way.inputs()
                .from(states, value -> routes.of(value).from(contents).isPresent())
                .isPresent();
    }

    /** Returns what the model's filter says of the query's expressions, and fails unless the query's own filter implies it. */
    static Map<Expr, Domain> modelled(CubeView cube, Binding binding, Routes routes) throws NoMatch {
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

    /** Tries the ways to compute the aggregates from some segments, the best first, until one is accepted. Fails with the reason of the best. */
    <T> T match(List<SegmentView> segments, Acceptor<T> acceptor) throws NoMatch {
        List<Derivation> best = aggregates.stream().map(List::getFirst).toList();
        try {
            return acceptor.accept(match(segments, best));
        } catch (NoMatch first) {
            if (aggregates.stream().allMatch(ways -> ways.size() == 1)) {
                throw first;
            }
            // Leaving out the ways that fail by themselves keeps the combinations few.
            List<List<Derivation>> workable = aggregates.stream()
                    .map(ways -> ways.stream()
                            .filter(way -> attempt(segments, List.of(way), match -> match)
                                    .isPresent())
                            .toList())
                    .toList();
            for (int skipped = 0; skipped < MOST_COMBINATIONS; skipped++) {
                Optional<List<Derivation>> ways = combination(workable, skipped);
                if (ways.isEmpty()) {
                    break;
                }
                Optional<T> answer =
                        ways.get().equals(best) ? Optional.empty() : attempt(segments, ways.get(), acceptor);
                if (answer.isPresent()) {
                    return answer.get();
                }
            }
            // With many aggregates, the ways that need no stored state may not have had their turn.
            return Optional.of(workable)
                    .filter(all -> all.stream().noneMatch(List::isEmpty))
                    .flatMap(all -> attempt(segments, Lists.transform(all, List::getLast), acceptor))
                    .orElseThrow(() -> first);
        }
    }

    /** Returns one item of each list, by the combination's number, or nothing past the last. */
    private static Optional<List<Derivation>> combination(List<List<Derivation>> lists, int number) {
        List<Derivation> chosen = new ArrayList<>();
        int rest = number;
        for (List<Derivation> list : lists) {
            if (list.isEmpty()) {
                return Optional.empty();
            }
            chosen.add(list.get(rest % list.size()));
            rest /= list.size();
        }
        return rest == 0 ? Optional.of(chosen) : Optional.empty();
    }

    private <T> Optional<T> attempt(List<SegmentView> segments, List<Derivation> ways, Acceptor<T> acceptor) {
        try {
            return Optional.of(acceptor.accept(match(segments, ways)));
        } catch (NoMatch _) {
            return Optional.empty();
        }
    }

    private Match match(List<SegmentView> segments, List<Derivation> ways) throws NoMatch {
        List<Derivation.Slot> slots = new ArrayList<>();
        List<Rollup.Result> results = new ArrayList<>();
        for (Derivation way : ways) {
            List<Integer> positions = new ArrayList<>();
            for (Derivation.Slot slot : way.slots()) {
                int position =
                        Iterables.indexOf(slots, other -> other.identity().equals(slot.identity()));
                positions.add(position < 0 ? slots.size() : position);
                if (position < 0) {
                    slots.add(slot);
                }
            }
            results.add(new Rollup.Result(way.function(), way.type(), positions, way.fractions()));
        }
        List<Choice> choices = new ArrayList<>();
        for (SegmentView segment : segments) {
            choose(segment, slots, ways).ifPresent(choices::add);
        }
        return new Match(
                new Rollup(
                        keys.stream().map(Expr::type).toList(),
                        slots.stream().map(Derivation.Slot::state).toList(),
                        results,
                        wanted),
                choices);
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
    private Optional<Choice> choose(SegmentView view, List<Derivation.Slot> slots, List<Derivation> ways)
            throws NoMatch {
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
        List<Route> needed = Stream.concat(
                        keys.stream().map(routes::of), open.stream().map(Filter::route))
                .toList();
        Predicate<String> inSnapshots = id -> segment.lookups().values().stream()
                .anyMatch(lookup -> lookup.snapshot().dimensions().contains(id));
        Choice best = null;
        for (StoredTable cuboid : segment.cuboids()) {
            Route.Contents contents = new Route.Contents(cuboid.dimensions()::contains, inSnapshots);
            Optional<List<Expr>> routed =
                    cuboid.dimensions().containsAll(matched) ? Route.from(needed, contents) : Optional.empty();
            if (routed.isPresent()) {
                List<Condition> all = new ArrayList<>(conditions);
                IntStream.range(0, open.size())
                        .forEach(index -> all.add(new Condition(
                                routed.get().get(keys.size() + index),
                                open.get(index).condition().domain())));
                double cost = Cost.rowsRead(cuboid, all);
                if (best == null
                        || cost < best.rowsRead()
                        || (cost == best.rowsRead()
                                && cuboid.rows() < best.cuboid().rows())) {
                    best = reading(segment, cuboid, contents, all, routed.get().subList(0, keys.size()), slots)
                            .map(reading -> new Choice(segment, cuboid, reading, cost))
                            .orElse(best);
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
                    names(needed, ways),
                    cube.saved().name());
        }
        return Optional.of(best);
    }

    /** Returns nothing if the cuboid cannot fill one of the slots. */
    private Optional<Reading> reading(
            Segment segment,
            StoredTable cuboid,
            Route.Contents contents,
            List<Condition> conditions,
            List<Expr> routedKeys,
            List<Derivation.Slot> slots) {
        List<Expr> values = new ArrayList<>(routedKeys);
        // A value that a mask guards must not share its position with a key or a mask, which are computed for every
        // row.
        Function<Expr, Integer> position = value -> {
            values.add(routes.of(value).from(contents).orElseThrow());
            return values.size() - 1;
        };
        List<Reading.Feed> feeds = new ArrayList<>();
        for (int slot = 0; slot < slots.size(); slot++) {
            Optional<List<Inputs.Input>> inputs = slots.get(slot)
                    .inputs()
                    .from(
                            cuboid.states()::contains,
                            value -> routes.of(value).from(contents).isPresent());
            if (inputs.isEmpty()) {
                return Optional.empty();
            }
            for (Inputs.Input input : inputs.get()) {
                feeds.add(new Reading.Feed(
                        slot,
                        input.stored(),
                        input.value().map(position),
                        input.mask().map(position)));
            }
        }
        return Optional.of(new Reading(
                conditions,
                values,
                feeds,
                routes.lookups(
                        Stream.concat(values.stream(), conditions.stream().map(Condition::expression)),
                        contents,
                        segment)));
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

    private List<String> names(List<Route> needed, List<Derivation> ways) {
        return routes.dimensionNames(Stream.concat(
                        needed.stream(),
                        ways.stream().flatMap(Derivation::expressions).map(routes::of))
                .flatMap(route -> route.from(Route.Contents.EVERYTHING).stream()));
    }
}

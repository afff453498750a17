package io.trinokylin.plugin.match;

import static com.google.common.collect.ImmutableSet.toImmutableSet;
import static java.util.Comparator.comparingDouble;
import static java.util.Objects.requireNonNull;

import com.google.common.collect.Maps;
import com.google.inject.Inject;
import io.trino.plugin.hive.HiveSessionProperties;
import io.trino.plugin.hive.HiveTableHandle;
import io.trino.spi.TrinoException;
import io.trino.spi.connector.ConnectorSession;
import io.trino.spi.type.TypeManager;
import io.trinokylin.plugin.KylinSessionProperties;
import io.trinokylin.plugin.catalog.CubeView;
import io.trinokylin.plugin.catalog.SegmentView;
import io.trinokylin.plugin.expr.Forms;
import io.trinokylin.plugin.query.Aggregation;
import io.trinokylin.plugin.query.Outcomes;
import io.trinokylin.plugin.query.QueryContext;
import io.trinokylin.plugin.query.StarQuery;
import io.trinokylin.plugin.query.Wanted;
import io.trinokylin.plugin.read.CubePageSource;
import io.trinokylin.plugin.read.CubeSplit;
import io.trinokylin.plugin.scan.LookupKeys;
import io.trinokylin.plugin.source.Coverage;
import io.trinokylin.plugin.source.Listing;
import io.trinokylin.plugin.source.SourceLister;
import io.trinokylin.plugin.source.SourceLister.Request;
import io.trinokylin.store.lattice.ReadCost;
import io.trinokylin.store.measure.State;
import io.trinokylin.store.model.Join;
import io.trinokylin.store.model.Model;
import io.trinokylin.store.segment.Layout;
import io.trinokylin.store.segment.LookupVersion;
import io.trinokylin.store.time.Interval;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Stream;

/** Finds the cheapest fresh answer to an aggregation. The source is listed only for a cube that fits the query. */
public final class CubePlanner {
    /** The coordinator reads top-N lists to prove them, so it reads only a few. */
    private static final int MAX_PROVED_ROWS = 4 * ReadCost.ROW_GROUP_ROWS;

    private final SourceLister lister;
    private final TypeManager types;
    private final CubePageSource.Factory rollups;
    private final LookupKeys lookupKeys;

    @Inject
    public CubePlanner(SourceLister lister, TypeManager types, CubePageSource.Factory rollups, LookupKeys lookupKeys) {
        this.lookupKeys = lookupKeys;
        this.lister = lister;
        this.types = types;
        this.rollups = rollups;
    }

    /** Returns the cubes whose fact table is in the query. */
    public static List<CubeView> candidates(QueryContext context, StarQuery query) {
        return query.sources().stream()
                .map(StarQuery.Source::table)
                .distinct()
                .flatMap(table -> context.cubesUsing(table).stream()
                        .filter(cube -> cube.model().fact().equals(table)))
                .toList();
    }

    public Optional<CubeAnswer> answer(QueryContext context, StarQuery query, Aggregation aggregation) {
        List<CubeAnswer> answers = new ArrayList<>();
        for (CubeView cube : candidates(context, query)) {
            if (cube.offers(aggregation.wanted().kind())) {
                // A table index has no measures, so for it every aggregate must come from its columns.
                Function<NoMatch, Outcomes.Miss> miss = reason -> new Outcomes.Miss(
                        reason,
                        Optional.of(query),
                        Optional.of(aggregation),
                        () -> Advice.of(cube, query, aggregation, types));
                attempt(context, cube, () -> answer(context, cube, query, aggregation, cube.states()), miss)
                        .or(() -> cube.offers(Wanted.Kind.ROWS)
                                ? attempt(
                                        context, cube, () -> answer(context, cube, query, aggregation, List.of()), miss)
                                : Optional.empty())
                        .ifPresent(answers::add);
            }
        }
        return answers.stream().min(comparingDouble(CubeAnswer::rowsRead));
    }

    /** Something that a cube may turn out not to be fit for. */
    public interface Attempt<T> {
        T run() throws NoMatch;
    }

    /** Runs an attempt, and records why it failed. If Hive refuses a table here, it will tell the user itself. */
    public static <T> Optional<T> attempt(QueryContext context, CubeView cube, Attempt<T> attempt) {
        return attempt(
                context,
                cube,
                attempt,
                reason -> new Outcomes.Miss(reason, Optional.empty(), Optional.empty(), () -> ""));
    }

    private static <T> Optional<T> attempt(
            QueryContext context, CubeView cube, Attempt<T> attempt, Function<NoMatch, Outcomes.Miss> miss) {
        try {
            return Optional.of(attempt.run());
        } catch (NoMatch | TrinoException e) {
            NoMatch cause = e instanceof NoMatch own
                    ? own
                    : new NoMatch(NoMatch.Stage.FRESHNESS, "Hive refuses: %s", String.valueOf(e.getMessage()));
            context.outcomes()
                    .miss(cube.model().fact(), miss.apply(cause.of(cube.saved().name())));
            return Optional.empty();
        }
    }

    private CubeAnswer answer(
            QueryContext context, CubeView cube, StarQuery query, Aggregation aggregation, List<State> states)
            throws NoMatch {
        ConnectorSession session = context.session();
        Binding binding = Binding.of(query, cube.model());
        Routes routes = new Routes(
                cube, binding, types, form -> Forms.holdsIn(form, session.getTimeZoneKey(), session.getLocale()));
        HiveTableHandle fact =
                lister.table(context.transaction(), session, cube.model().fact());
        CubeMatcher matcher = new CubeMatcher(
                cube,
                binding,
                fact,
                aggregation.replace(binding::rename),
                routes,
                states,
                KylinSessionProperties.approximateCountDistinct(session));
        List<Choice> choices = new ArrayList<>();
        for (SegmentView segment : freshSegments(context, cube, binding)) {
            matcher.choose(segment).ifPresent(choices::add);
        }
        CubeAnswer answer = new CubeAnswer(query, aggregation, cube.saved(), matcher.rollup(), choices);
        Cost.checkCheaperThanHive(answer);
        if (aggregation.wanted().kind() == Wanted.Kind.TOP
                && ((answer.rowsRead() > MAX_PROVED_ROWS && !KylinSessionProperties.approximateTopN(session))
                        || !rollups.provesTop(
                                session,
                                new CubeSplit(answer.rollup(), answer.parts(), Optional.empty(), 0, 1, false),
                                aggregation.keys().getFirst().type()))) {
            throw new NoMatch(
                    NoMatch.Stage.FRESHNESS,
                    "its top_n lists do not prove this result. Filter down to one cuboid row, refresh a merged segment, or set approximate_top_n");
        }
        return answer;
    }

    /** Returns the segments that hold exactly the rows that Hive would give the query. */
    public List<SegmentView> freshSegments(QueryContext context, CubeView cube, Binding binding) throws NoMatch {
        if (!cube.saved().online()) {
            throw new NoMatch(
                    NoMatch.Stage.FRESHNESS,
                    "it is offline. Run: cube-builder online %s",
                    cube.saved().name());
        }
        if (cube.segments().isEmpty()) {
            throw new NoMatch(
                    NoMatch.Stage.FRESHNESS,
                    "it is not built. Run: cube-builder build %s",
                    cube.saved().name());
        }
        Model model = cube.model();
        HiveTableHandle fact = lister.table(context.transaction(), context.session(), model.fact());
        LookupPruning unpruned = LookupPruning.none(binding, model, fact);
        if (HiveSessionProperties.isQueryPartitionFilterRequired(context.session())) {
            requests(model, binding, unpruned)
                    .forEach(request -> context.hive()
                            .validateScan(
                                    context.session(),
                                    lister.handle(context.transaction(), context.session(), request)));
        }
        if (unpruned.partitions().isNone()) {
            return List.of();
        }
        LookupPruning pruning = prune(context, cube, binding, fact);
        Set<Request> requests = requests(model, binding, pruning);

        Optional<Duration> grace = cube.cube().refresh().gracePeriod().map(Interval::typicalLength);
        Map<Request, Listing> recalled = new HashMap<>();
        grace.ifPresent(age -> requests.forEach(
                request -> lister.recall(request, age).ifPresent(listing -> recalled.put(request, listing))));
        if (!recalled.isEmpty()) {
            try {
                return check(context, cube, binding, pruning, list(context, requests, recalled));
            } catch (NoMatch outdated) {
                // The segments may be newer than the listing, so only a new one can tell.
                recalled.clear();
            }
        }
        return check(context, cube, binding, pruning, list(context, requests, recalled));
    }

    /** With a grace period, one listing of everything serves more queries than many small ones would. */
    LookupPruning prune(QueryContext context, CubeView cube, Binding binding, HiveTableHandle fact) {
        return cube.cube().refresh().gracePeriod().isPresent()
                ? LookupPruning.none(binding, cube.model(), fact)
                : LookupPruning.of(context.session(), cube, binding, fact, lookupKeys, types);
    }

    private static Set<Request> requests(Model model, Binding binding, LookupPruning pruning) {
        return Stream.concat(
                        Stream.of(new Request(model.fact(), pruning.partitions())),
                        binding.joins(model).stream().map(join -> Request.all(join.table())))
                .collect(toImmutableSet());
    }

    private Map<Request, Listing> list(QueryContext context, Set<Request> requests, Map<Request, Listing> recalled) {
        List<Request> missing = requests.stream()
                .filter(request ->
                        !recalled.containsKey(request) && !context.listings().containsKey(request))
                .toList();
        context.listings().putAll(lister.list(context.transaction(), context.session(), missing));
        return Maps.toMap(
                requests,
                request -> requireNonNull(
                        recalled.getOrDefault(request, context.listings().get(request))));
    }

    private List<SegmentView> check(
            QueryContext context, CubeView cube, Binding binding, LookupPruning pruning, Map<Request, Listing> listings)
            throws NoMatch {
        Request factRequest = new Request(cube.model().fact(), pruning.partitions());
        ConnectorSession session = context.session();
        Model model = cube.model();
        List<SegmentView> segments =
                coverage(context, cube, binding, factRequest).segments(requireNonNull(listings.get(factRequest)));
        // A lookup that the query leaves out cannot change its rows, since its key was unique.
        for (Join join : binding.joins(model)) {
            Layout layout = lister.layout(session, lister.table(context.transaction(), session, join.table()));
            String version =
                    requireNonNull(listings.get(Request.all(join.table()))).digest();
            LookupVersion pruner = pruning.snapshots().get(join);
            if (pruner != null && !pruner.holdsFor(version, layout)) {
                throw new NoMatch(
                        NoMatch.Stage.FRESHNESS,
                        "lookup %s has changed since the last build. Run: cube-builder sync %s",
                        join.table(),
                        cube.saved().name());
            }
            for (SegmentView view : segments) {
                LookupVersion built = view.segment().lookups().get(join.id());
                if (built == null || !(join.frozen() || built.holdsFor(version, layout))) {
                    throw new NoMatch(
                            NoMatch.Stage.FRESHNESS,
                            "lookup %s has changed since segment %s was built. Run: cube-builder sync %s",
                            join.table(),
                            view.segment().name(),
                            cube.saved().name());
                }
            }
        }
        if (cube.cube().refresh().gracePeriod().isPresent()) {
            listings.forEach(lister::remember);
        }
        return segments;
    }

    Coverage coverage(QueryContext context, CubeView cube, Binding binding, Request request) {
        HiveTableHandle fact = lister.table(context.transaction(), context.session(), request.table());
        return new Coverage(
                cube,
                fact,
                lister.layout(context.session(), fact),
                request.partitions(),
                range -> CubeMatcher.mayMatch(binding, cube.model(), range));
    }

    public PartPlanner parts() {
        return new PartPlanner(this, lister);
    }
}

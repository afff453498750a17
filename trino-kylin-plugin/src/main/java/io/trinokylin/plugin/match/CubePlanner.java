package io.trinokylin.plugin.match;

import static com.google.common.collect.ImmutableSet.toImmutableSet;
import static java.util.Comparator.comparingDouble;
import static java.util.Objects.requireNonNull;

import com.google.common.collect.Maps;
import com.google.inject.Inject;
import io.airlift.log.Logger;
import io.airlift.units.DataSize;
import io.trino.plugin.hive.HiveSessionProperties;
import io.trino.plugin.hive.HiveTableHandle;
import io.trino.spi.TrinoException;
import io.trino.spi.connector.ConnectorSession;
import io.trino.spi.type.TypeManager;
import io.trinokylin.plugin.KylinErrorCode;
import io.trinokylin.plugin.KylinSessionProperties;
import io.trinokylin.plugin.catalog.CubeView;
import io.trinokylin.plugin.catalog.FileChecks;
import io.trinokylin.plugin.catalog.SegmentView;
import io.trinokylin.plugin.expr.Forms;
import io.trinokylin.plugin.query.Aggregation;
import io.trinokylin.plugin.query.ExprColumn;
import io.trinokylin.plugin.query.Outcomes;
import io.trinokylin.plugin.query.QueryContext;
import io.trinokylin.plugin.query.StarQuery;
import io.trinokylin.plugin.query.Wanted;
import io.trinokylin.plugin.read.CubePageSource;
import io.trinokylin.plugin.read.CubeSplit;
import io.trinokylin.plugin.read.DryRun;
import io.trinokylin.plugin.scan.LookupKeys;
import io.trinokylin.plugin.source.Coverage;
import io.trinokylin.plugin.source.Listing;
import io.trinokylin.plugin.source.SourceLister;
import io.trinokylin.plugin.source.SourceLister.Request;
import io.trinokylin.store.lattice.ReadCost;
import io.trinokylin.store.model.Join;
import io.trinokylin.store.model.Model;
import io.trinokylin.store.segment.DataFile;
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
    private static final Logger LOG = Logger.get(CubePlanner.class);

    /** The coordinator reads top-N lists to prove them, so it reads only a few. */
    private static final int MAX_PROVED_ROWS = 4 * ReadCost.ROW_GROUP_ROWS;

    private final SourceLister lister;
    private final TypeManager types;
    private final CubePageSource.Factory rollups;
    private final LookupKeys lookupKeys;
    private final FileChecks files;
    private final DryRun dryRun;

    @Inject
    public CubePlanner(
            SourceLister lister,
            TypeManager types,
            CubePageSource.Factory rollups,
            LookupKeys lookupKeys,
            FileChecks files,
            DryRun dryRun) {
        this.files = files;
        this.dryRun = dryRun;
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

                Function<NoMatch, Outcomes.Miss> miss = reason -> new Outcomes.Miss(
                        reason,
                        Optional.of(query),
                        Optional.of(aggregation),
                        () -> Advice.of(cube, query, aggregation, types));
                for (Binding binding : attempt(context, cube, () -> Binding.all(query, cube.model()), miss)
                        .orElse(List.of())) {
                    attempt(context, cube, () -> answer(context, cube, query, aggregation, binding), miss)
                            .ifPresent(answers::add);
                }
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
        } catch (NoMatch | RuntimeException e) {
            NoMatch cause = switch (e) {
                case NoMatch own -> own;
                case TrinoException known ->
                    new NoMatch(
                            NoMatch.Stage.FRESHNESS,
                            known.getErrorCode().equals(KylinErrorCode.KYLIN_STORAGE_ERROR.toErrorCode())
                                    ? "its storage fails: %s"
                                    : "Hive refuses: %s",
                            String.valueOf(e.getMessage()));
                default -> {
                    LOG.error(
                            e,
                            "Matching query %s with cube %s failed, so it does not use the cube",
                            context.id(),
                            cube.saved().name());
                    context.outcomes().matchingFailed();
                    yield new NoMatch(
                            NoMatch.Stage.FRESHNESS, "matching met an internal error, which the coordinator's log has");
                }
            };
            context.outcomes()
                    .miss(cube.model().fact(), miss.apply(cause.of(cube.saved().name())));
            return Optional.empty();
        }
    }

    private CubeAnswer answer(
            QueryContext context, CubeView cube, StarQuery query, Aggregation aggregation, Binding binding)
            throws NoMatch {
        ConnectorSession session = context.session();

        Routes routes = routes(session, cube, binding);
        HiveTableHandle fact =
                lister.table(context.transaction(), session, cube.model().fact());
        CubeMatcher matcher = new CubeMatcher(
                cube,
                binding,
                fact,
                aggregation.replace(binding::rename),
                routes,
                KylinSessionProperties.approximateCountDistinct(session));
        return matcher.match(
                freshSegments(context, cube, binding),
                match -> checked(
                        context, new CubeAnswer(query, aggregation, cube.saved(), match.rollup(), match.choices())));
    }

    /** Fails unless some files can be read. */
    public void checkReadable(QueryContext context, List<DataFile> wanted) throws NoMatch {
        Optional<String> problem =
                files.problem(rollups.storages().open(context.session()), wanted, context.reportedDirectories());
        if (problem.isPresent()) {
            throw new NoMatch(
                    NoMatch.Stage.FRESHNESS,
                    "its storage fails: %s. If a file is damaged, cube-builder sync rebuilds it",
                    problem.get());
        }
    }

    /** Fails unless lookups' snapshots of some size may be loaded. */
    public void checkSnapshotsFit(long bytes) throws NoMatch {
        if (bytes > rollups.limits().snapshotBudget()) {
            throw new NoMatch(
                    NoMatch.Stage.FRESHNESS,
                    "the derived columns take %s, more than a sixth of query.max-memory-per-node. Make them, or a shorter expression of them, dimensions",
                    DataSize.succinctBytes(bytes));
        }
    }

    /** Returns the answer if it is worth giving, and can be given without failing. */
    private CubeAnswer checked(QueryContext context, CubeAnswer answer) throws NoMatch {
        ConnectorSession session = context.session();
        Aggregation aggregation = answer.aggregation();
        Cost.checkCheaperThanHive(answer);
        checkReadable(context, answer.files());
        checkSnapshotsFit(rollups.snapshotBytes(session, answer.parts()));
        if (!dryRun.succeeds(session, answer)) {
            throw new NoMatch(
                    NoMatch.Stage.FRESHNESS,
                    "an expression or a sum may fail on some of its rows. Only the source can tell whether the query uses those");
        }
        if (aggregation.wanted().kind() == Wanted.Kind.TOP
                && ((answer.rowsRead() > MAX_PROVED_ROWS && !KylinSessionProperties.approximateTopN(session))
                        || !rollups.provesTop(
                                session,
                                CubeSplit.whole(answer.rollup(), answer.parts()),
                                aggregation.keys().getFirst().type()))) {
            throw new NoMatch(
                    NoMatch.Stage.FRESHNESS,
                    "its top_n lists do not prove this result. Filter down to one cuboid row, refresh a merged segment, or set approximate_top_n");
        }
        return answer;
    }

    /** Returns the segments that were built from every row that a scan of the fact table gives. */
    public List<SegmentView> segmentsOfAllRows(QueryContext context, CubeView cube, StarQuery scan) throws NoMatch {
        Map<String, String> aliases = Map.of(ExprColumn.FIRST, cube.model().factAlias());
        Binding names = new Binding(aliases, Set.of(), List.of());
        Binding binding = new Binding(
                aliases,
                Set.of(),
                scan.where().stream()
                        .map(condition -> condition.replace(names::rename))
                        .toList());
        CubeMatcher.modelled(cube, binding, routes(context.session(), cube, binding));
        return freshSegments(context, cube, binding);
    }

    private Routes routes(ConnectorSession session, CubeView cube, Binding binding) {
        return new Routes(
                cube, binding, types, form -> Forms.holdsIn(form, session.getTimeZoneKey(), session.getLocale()));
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

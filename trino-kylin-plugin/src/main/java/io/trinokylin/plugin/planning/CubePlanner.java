package io.trinokylin.plugin.planning;

import static java.util.Comparator.comparingDouble;

import com.google.common.base.Suppliers;
import com.google.common.collect.Sets;
import com.google.inject.Inject;
import io.trino.spi.connector.ConnectorSession;
import io.trino.spi.type.TypeManager;
import io.trinokylin.plugin.base.KylinSessionProperties;
import io.trinokylin.plugin.catalog.BuiltCube;
import io.trinokylin.plugin.catalog.BuiltSegment;
import io.trinokylin.plugin.catalog.CubeCatalog;
import io.trinokylin.plugin.explain.Advice;
import io.trinokylin.plugin.explain.Miss;
import io.trinokylin.plugin.expr.Condition;
import io.trinokylin.plugin.expr.Expr;
import io.trinokylin.plugin.expr.ExpressionTrees;
import io.trinokylin.plugin.freshness.Coverage;
import io.trinokylin.plugin.freshness.FreshnessCheck;
import io.trinokylin.plugin.match.Binding;
import io.trinokylin.plugin.match.BucketResolver;
import io.trinokylin.plugin.match.Cost;
import io.trinokylin.plugin.match.CountedFilter;
import io.trinokylin.plugin.match.CubeAnswer;
import io.trinokylin.plugin.match.CubeMatcher;
import io.trinokylin.plugin.match.DictionaryScans;
import io.trinokylin.plugin.match.Match;
import io.trinokylin.plugin.match.Routes;
import io.trinokylin.plugin.query.Aggregation;
import io.trinokylin.plugin.query.NoMatch;
import io.trinokylin.plugin.query.Remainder;
import io.trinokylin.plugin.query.ResultShape;
import io.trinokylin.plugin.query.SourceShare;
import io.trinokylin.plugin.query.StarQuery;
import io.trinokylin.plugin.scan.LookupKeys;
import io.trinokylin.plugin.source.Source;
import io.trinokylin.plugin.source.SourceLister;
import io.trinokylin.store.model.Bucketing;
import io.trinokylin.store.model.Model;
import io.trinokylin.store.segment.DataFile;
import io.trinokylin.store.segment.ReadCost;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;

/** Finds the cheapest right answer to an aggregation. The source is listed only for a cube that fits the query. */
public record CubePlanner(
        CubeCatalog catalog,
        SourceLister lister,
        LookupKeys lookupKeys,
        LookupComparisons comparisons,
        StorageChecks storage,
        BucketIndexes buckets,
        TypeManager types) {
    private static final int MOST_BUCKETINGS = 16;

    /** An answer that reads no more rows than this is not worth improving on. */
    private static final int FEW_ROWS = 4 * ReadCost.ROW_GROUP_ROWS;
    /** An answer or, without one, the reason of the cube that came nearest. */
    public record Decision(Optional<CubeAnswer> answer, Optional<NoMatch> nearestMiss) {}

    /**
     * One way in which a query's tables are those of a cube, with the dimensions whose buckets are to stand in for its
     * columns of time.
     */
    private record Candidate(
            BuiltCube cube, Binding binding, StarQuery query, Aggregation aggregation, List<Bucketing> bucketings) {
        StarQuery.Table fact() {
            return binding.table(query, cube.model().factAlias());
        }
    }

    private interface Strategy {
        CubeAnswer answer(QueryContext context, Candidate candidate) throws NoMatch;
    }

    private interface Completion {
        CubeAnswer answer(Routes routes, CubeMatcher matcher) throws NoMatch;
    }

    @Inject
    public CubePlanner {}

    /** Returns the context of a query that has just begun. */
    public QueryContext begin(Source source) {
        return new QueryContext(
                source,
                catalog,
                new FreshnessCheck(
                        source,
                        lister,
                        (join, conditions) -> lookupKeys.matching(source.session(), join, conditions),
                        (cube, join, segment, scan, listing) ->
                                comparisons.findsSameRows(source, cube, join, segment, scan, listing),
                        types));
    }

    /** Looks for an answer that leaves nothing to the source. */
    public Decision whole(QueryContext context, StarQuery query, Aggregation aggregation) {
        return decide(context, query, aggregation, this::whole);
    }

    /** Looks for an answer that may have a remainder. */
    public Decision part(QueryContext context, StarQuery query, Aggregation aggregation) {
        return decide(context, query, aggregation, this::part);
    }

    private Decision decide(QueryContext context, StarQuery query, Aggregation aggregation, Strategy strategy) {
        Attempts attempts = new Attempts(
                context.session().getQueryId(),
                context.outcomes(),
                (cube, reason) -> new Miss(
                        cube.saved(),
                        reason,
                        Optional.of(query),
                        Optional.of(aggregation),
                        Suppliers.memoize(() ->
                                Advice.of(cube, query, aggregation, types, buckets.evaluation(context.session())))));
        List<BuiltCube> cubes = query.sources().stream()
                .map(StarQuery.Table::table)
                .distinct()
                .flatMap(table -> context.cubesUsing(table).stream()
                        .filter(cube -> cube.model().fact().equals(table)
                                && cube.offers(aggregation.shape().kind())))
                .toList();
        List<CubeAnswer> answers = new ArrayList<>();
        for (BuiltCube cube : cubes) {
            for (Binding binding :
                    attempts.run(cube, () -> Binding.all(query, cube.model())).orElse(List.of())) {
                for (List<Bucketing> bucketings : bucketings(cube, binding, aggregation)) {
                    Optional<CubeAnswer> answer = attempts.run(
                            cube,
                            () -> strategy.answer(
                                    context, new Candidate(cube, binding, query, aggregation, bucketings)));
                    answer.ifPresent(answers::add);
                    if (answer.filter(found -> found.share().source() == 0
                                    && found.remainder().isEmpty()
                                    && found.rowsRead() <= FEW_ROWS)
                            .isPresent()) {
                        break;
                    }
                }
            }
        }
        return new Decision(
                answers.stream()
                        .min(comparingDouble(
                                        (CubeAnswer answer) -> answer.share().source())
                                .thenComparingInt(CubeAnswer::remainderFiles)
                                .thenComparingDouble(CubeAnswer::rowsRead)),
                attempts.nearestMiss());
    }

    /**
     * Returns the ways to choose at most one bucketing for each column that a query uses. The first is to choose none.
     */
    private static List<List<Bucketing>> bucketings(BuiltCube cube, Binding binding, Aggregation aggregation) {
        List<List<Bucketing>> ways = new ArrayList<>(List.of(List.of()));
        for (Bucketing bucketing : cube.bucketings()) {
            if (Stream.concat(
                            binding.conditions().stream()
                                    .map(Condition::expression)
                                    .flatMap(Expr::fields),
                            aggregation
                                    .expressions()
                                    .flatMap(Expr::fields)
                                    .map(binding::rename)
                                    .flatMap(Expr::fields))
                    .anyMatch(field -> Routes.is(field, bucketing.column()))) {
                ways.addAll(ways.stream()
                        .filter(way ->
                                way.stream().noneMatch(other -> other.column().equals(bucketing.column())))
                        .limit(MOST_BUCKETINGS)
                        .map(way -> Stream.concat(way.stream(), Stream.of(bucketing))
                                .toList())
                        .toList());
            }
        }
        return ways;
    }

    private CubeAnswer whole(QueryContext context, Candidate candidate) throws NoMatch {
        return inAnyWay(
                context,
                candidate,
                candidate.binding(),
                (routes, matcher) -> whole(context, candidate, routes, matcher));
    }

    private CubeAnswer whole(QueryContext context, Candidate candidate, Routes routes, CubeMatcher matcher)
            throws NoMatch {
        Coverage coverage = context.freshness()
                .of(candidate.cube(), candidate.query(), candidate.binding())
                .whole();
        return matcher.match(coverage.segments(), false, found -> {
            Match match = resolve(context, routes, found);
            if (!match.edges().isEmpty()) {
                throw new NoMatch(
                        NoMatch.Stage.PARTIAL,
                        "the query splits some of its time buckets. They are %s",
                        String.join("; ", match.buckets()));
            }
            return checked(context, candidate, match, List.of(), SourceShare.NONE);
        });
    }

    private Match resolve(QueryContext context, Routes routes, Match match) throws NoMatch {
        BucketResolver.Index index = (bucketing, segments) -> {
            List<DataFile> files = BucketIndexes.files(bucketing, segments);
            storage.checkReadable(context, files);
            return buckets.read(context.session(), bucketing, files);
        };
        return new BucketResolver(routes, index, buckets.evaluation(context.session())).resolve(match);
    }

    private CubeAnswer part(QueryContext context, Candidate candidate) throws NoMatch {
        Model model = candidate.cube().model();
        if (candidate.query().sources().stream()
                        .filter(table -> table.table().equals(model.fact()))
                        .count()
                > 1) {
            throw new NoMatch(
                    NoMatch.Stage.JOINS,
                    "the query joins the fact table to itself, so the source cannot give a part of its rows");
        }
        Coverage coverage = context.freshness()
                .of(candidate.cube(), candidate.query(), candidate.binding())
                .usable();
        List<Condition> intact = coverage.intactPartitions().getDomains().orElse(Map.of()).entrySet().stream()
                .map(key -> new Condition(
                        new Expr.Field(
                                model.factAlias(), key.getKey(), key.getValue().getType()),
                        key.getValue()))
                .toList();
        return inAnyWay(
                context,
                candidate,
                candidate.binding().filter(intact),
                (routes, matcher) -> part(context, candidate, coverage, routes, matcher));
    }

    private CubeAnswer part(
            QueryContext context, Candidate candidate, Coverage coverage, Routes routes, CubeMatcher matcher)
            throws NoMatch {
        List<BuiltSegment> segments = coverage.intactSegments();
        CubeMatcher.Acceptor<CubeAnswer> acceptor = found -> {
            Match match = resolve(context, routes, found);
            if (match.choices().isEmpty()) {
                throw new NoMatch(NoMatch.Stage.FRESHNESS, "it has none of the query's rows as they are now");
            }
            Set<BuiltSegment> used = Sets.difference(Set.copyOf(segments), match.skipped());
            SourceShare share = coverage.share(used, match.edges());
            if (share.isNearlyAll()) {
                throw new NoMatch(
                        NoMatch.Stage.OUTGROWN,
                        "it lacks about %s of the rows, so Hive alone is cheaper. Run: cube-builder sync %s",
                        share.toString(),
                        candidate.cube().saved().name());
            }
            return checked(context, candidate, match, coverage.remainder(used, match.edges(), types), share);
        };
        try {
            return matcher.match(segments, false, acceptor);
        } catch (NoMatch _) {
            return matcher.match(segments, true, acceptor);
        }
    }

    /**
     * Matches the query as it is, and then with each filter that a measure can apply. Fails with the reason that got
     * furthest.
     */
    private CubeAnswer inAnyWay(QueryContext context, Candidate candidate, Binding binding, Completion completion)
            throws NoMatch {
        Routes routes = routes(context, candidate.cube(), binding, candidate.bucketings());
        Aggregation aggregation = candidate.aggregation().replace(binding::rename);
        try {
            return completion.answer(routes, matcher(context, candidate, routes, aggregation));
        } catch (NoMatch first) {
            NoMatch furthest = first;
            for (CountedFilter way : CountedFilter.all(routes, aggregation)) {
                try {
                    return completion.answer(
                            way.routes(), matcher(context, candidate, way.routes(), way.aggregation()));
                } catch (NoMatch other) {
                    furthest = other.stage().compareTo(NoMatch.Stage.FRESHNESS) >= 0
                                    && other.stage().compareTo(furthest.stage()) > 0
                            ? other
                            : furthest;
                }
            }
            throw furthest;
        }
    }

    private CubeMatcher matcher(QueryContext context, Candidate candidate, Routes routes, Aggregation aggregation)
            throws NoMatch {
        return CubeMatcher.of(
                routes,
                context.source().format().partitioning(candidate.fact().scan()),
                aggregation,
                KylinSessionProperties.approximateCountDistinct(context.session()));
    }

    public Routes routes(QueryContext context, BuiltCube cube, Binding binding, List<Bucketing> bucketings) {
        ConnectorSession session = context.session();
        return new Routes(
                cube,
                binding,
                types,
                tree -> ExpressionTrees.holdsIn(tree, session.getTimeZoneKey(), session.getLocale()),
                bucketings);
    }

    /** Returns the answer if it is worth giving, and can be given without failing. */
    private CubeAnswer checked(
            QueryContext context, Candidate candidate, Match match, List<Remainder> remainder, SourceShare share)
            throws NoMatch {
        boolean completes = candidate.aggregation().shape().kind() == ResultShape.Kind.TOP && !remainder.isEmpty();
        CubeAnswer answer = new CubeAnswer(
                candidate.query(),
                candidate.aggregation(),
                candidate.cube().saved(),
                completes
                        ? TopRemainder.addTo(
                                match.rollup(),
                                storage.rollups(),
                                context.source(),
                                candidate.query(),
                                candidate.aggregation(),
                                remainder,
                                share)
                        : match.rollup(),
                match.choices(),
                match.buckets(),
                completes ? List.of() : remainder,
                remainder.isEmpty() ? SourceShare.NONE : share,
                DictionaryScans.of(candidate.cube(), candidate.aggregation(), match, types));
        Cost.checkCheaperThanSource(answer);
        storage.checkReadable(
                context,
                answer.dictionaries().stream()
                        .flatMap(dictionary -> dictionary.files().stream())
                        .toList());
        storage.check(context, answer);
        if (!remainder.stream().allMatch(scan -> context.freshness().canRead(candidate.fact(), scan))) {
            throw new NoMatch(NoMatch.Stage.FRESHNESS, "the table changed while the query was being planned");
        }
        return answer;
    }
}

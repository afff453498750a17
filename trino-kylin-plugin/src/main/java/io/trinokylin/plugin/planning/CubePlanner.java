package io.trinokylin.plugin.planning;

import static java.util.Comparator.comparingInt;

import com.google.common.collect.Sets;
import com.google.inject.Inject;
import io.trino.spi.connector.ConnectorSession;
import io.trino.spi.type.TypeManager;
import io.trinokylin.plugin.base.KylinSessionProperties;
import io.trinokylin.plugin.catalog.BuiltCube;
import io.trinokylin.plugin.catalog.BuiltSegment;
import io.trinokylin.plugin.catalog.CubeCatalog;
import io.trinokylin.plugin.explain.Advice;
import io.trinokylin.plugin.explain.Outcomes;
import io.trinokylin.plugin.expr.Condition;
import io.trinokylin.plugin.expr.Expr;
import io.trinokylin.plugin.expr.ExpressionTrees;
import io.trinokylin.plugin.freshness.Coverage;
import io.trinokylin.plugin.freshness.FreshnessCheck;
import io.trinokylin.plugin.match.Binding;
import io.trinokylin.plugin.match.Cost;
import io.trinokylin.plugin.match.CubeAnswer;
import io.trinokylin.plugin.match.CubeMatcher;
import io.trinokylin.plugin.match.Match;
import io.trinokylin.plugin.match.Routes;
import io.trinokylin.plugin.query.Aggregation;
import io.trinokylin.plugin.query.NoMatch;
import io.trinokylin.plugin.query.Remainder;
import io.trinokylin.plugin.query.StarQuery;
import io.trinokylin.plugin.scan.LookupKeys;
import io.trinokylin.plugin.source.Source;
import io.trinokylin.plugin.source.SourceLister;
import io.trinokylin.store.model.Model;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/** Finds the cheapest right answer to an aggregation. The source is listed only for a cube that fits the query. */
public record CubePlanner(
        CubeCatalog catalog, SourceLister lister, LookupKeys lookupKeys, StorageChecks storage, TypeManager types) {
    /** An answer or, without one, the reason of the cube that came nearest. */
    public record Decision(Optional<CubeAnswer> answer, Optional<NoMatch> nearestMiss) {}

    /** One way in which a query's tables are those of a cube. */
    private record Candidate(BuiltCube cube, Binding binding, StarQuery query, Aggregation aggregation) {
        StarQuery.Table fact() {
            return binding.table(query, cube.model().factAlias());
        }
    }

    private interface Strategy {
        CubeAnswer answer(QueryContext context, Candidate candidate) throws NoMatch;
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
                (cube, reason) -> new Outcomes.Miss(
                        reason,
                        Optional.of(query),
                        Optional.of(aggregation),
                        () -> Advice.of(cube, query, aggregation, types)));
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
                attempts.run(cube, () -> strategy.answer(context, new Candidate(cube, binding, query, aggregation)))
                        .ifPresent(answers::add);
            }
        }
        return new Decision(
                answers.stream()
                        .min(comparingInt(CubeAnswer::remainderFiles).thenComparingDouble(CubeAnswer::rowsRead)),
                attempts.nearestMiss());
    }

    private CubeAnswer whole(QueryContext context, Candidate candidate) throws NoMatch {
        CubeMatcher matcher = matcher(context, candidate, candidate.binding());
        Coverage coverage = context.freshness()
                .of(candidate.cube(), candidate.query(), candidate.binding())
                .whole();
        return matcher.match(coverage.segments(), false, match -> checked(context, candidate, match, List.of()));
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
        CubeMatcher matcher = matcher(context, candidate, candidate.binding().filter(intact));
        List<BuiltSegment> segments = coverage.intactSegments();
        CubeMatcher.Acceptor<CubeAnswer> acceptor = match -> {
            if (match.choices().isEmpty()) {
                throw new NoMatch(NoMatch.Stage.FRESHNESS, "it has none of the query's rows as they are now");
            }
            return checked(
                    context,
                    candidate,
                    match,
                    coverage.remainder(Sets.difference(Set.copyOf(segments), match.skipped()), types));
        };
        try {
            return matcher.match(segments, false, acceptor);
        } catch (NoMatch _) {
            return matcher.match(segments, true, acceptor);
        }
    }

    private CubeMatcher matcher(QueryContext context, Candidate candidate, Binding binding) throws NoMatch {
        return CubeMatcher.of(
                routes(context, candidate.cube(), binding),
                context.source().format().partitioning(candidate.fact().scan()),
                candidate.aggregation().replace(binding::rename),
                KylinSessionProperties.approximateCountDistinct(context.session()));
    }

    public Routes routes(QueryContext context, BuiltCube cube, Binding binding) {
        ConnectorSession session = context.session();
        return new Routes(
                cube,
                binding,
                types,
                tree -> ExpressionTrees.holdsIn(tree, session.getTimeZoneKey(), session.getLocale()));
    }

    /** Returns the answer if it is worth giving, and can be given without failing. */
    private CubeAnswer checked(QueryContext context, Candidate candidate, Match match, List<Remainder> remainder)
            throws NoMatch {
        CubeAnswer answer = new CubeAnswer(
                candidate.query(),
                candidate.aggregation(),
                candidate.cube().saved(),
                match.rollup(),
                match.choices(),
                remainder);
        Cost.checkCheaperThanSource(answer);
        storage.check(context, answer);
        if (!remainder.stream().allMatch(scan -> context.freshness().canRead(candidate.fact(), scan))) {
            throw new NoMatch(NoMatch.Stage.FRESHNESS, "the table changed while the query was being planned");
        }
        return answer;
    }
}

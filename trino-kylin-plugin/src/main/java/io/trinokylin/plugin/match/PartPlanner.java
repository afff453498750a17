package io.trinokylin.plugin.match;

import static java.util.Objects.requireNonNull;

import com.google.common.collect.HashBiMap;
import com.google.common.collect.ImmutableSet;
import io.trino.plugin.hive.HiveColumnHandle;
import io.trino.plugin.hive.HiveTableHandle;
import io.trino.spi.connector.ColumnHandle;
import io.trino.spi.predicate.Domain;
import io.trino.spi.predicate.TupleDomain;
import io.trino.spi.type.TypeUtils;
import io.trinokylin.plugin.catalog.CubeView;
import io.trinokylin.plugin.expr.Condition;
import io.trinokylin.plugin.expr.Expr;
import io.trinokylin.plugin.query.Aggregation;
import io.trinokylin.plugin.query.QueryContext;
import io.trinokylin.plugin.query.StarQuery;
import io.trinokylin.plugin.source.Coverage;
import io.trinokylin.plugin.source.HiveTables;
import io.trinokylin.plugin.source.Listing;
import io.trinokylin.plugin.source.SourceLister;
import io.trinokylin.store.model.Model;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;

/** Answers an aggregation for the partitions that a cube holds as they are now, so that the add-on reads only the others from Hive. */
public record PartPlanner(CubePlanner planner, SourceLister lister) {

    /** An answer for the fact rows that are in a domain of one partition column. */
    public record Part(CubeAnswer answer, TupleDomain<ColumnHandle> covered) {}

    public Optional<Part> answer(QueryContext context, StarQuery query, Aggregation aggregation) {
        return CubePlanner.candidates(context, query).stream()
                .flatMap(
                        cube -> CubePlanner.attempt(context, cube, () -> answer(context, cube, query, aggregation))
                                .flatMap(part -> part)
                                .stream())
                .findFirst();
    }

    private Optional<Part> answer(QueryContext context, CubeView cube, StarQuery query, Aggregation aggregation)
            throws NoMatch {
        Model model = cube.model();
        Binding binding = Binding.of(query, model);
        HiveTableHandle fact = lister.table(context.transaction(), context.session(), model.fact());
        SourceLister.Request request = new SourceLister.Request(
                model.fact(), planner.prune(context, cube, binding, fact).partitions());
        // The attempt at a whole answer has listed the table, unless the cube does not fit the query at all.
        Listing listing = context.listings().get(request);
        Optional<HiveColumnHandle> cut = model.time()
                .filter(axis -> axis.column().ofFact())
                .flatMap(axis -> HiveTables.partitionColumn(fact, axis.column().name()))
                .or(() -> fact.getPartitionColumns().stream().findFirst())
                .filter(column -> !TypeUtils.typeHasNaN(column.getType()));
        if (listing == null
                || cut.isEmpty()
                || query.sources().stream()
                                .filter(source -> source.table().equals(model.fact()))
                                .count()
                        > 1) {
            return Optional.empty();
        }
        HiveColumnHandle column = cut.get();
        Coverage coverage = planner.coverage(context, cube, binding, request);
        Domain outdated = HiveTables.enclose(fact, coverage.outdatedPartitions(listing))
                .getDomain(column.getName(), column.getType());
        Expr field = new Expr.Field(
                requireNonNull(HashBiMap.create(binding.aliases()).inverse().get(model.factAlias())),
                column.getName(),
                column.getType());
        // Only a cuboid that has the column can leave out some partitions of a segment.
        for (Domain rest : ImmutableSet.of(outdated, wholeSegments(cube, fact, column, outdated))) {
            Domain covered = rest.complement();
            if (!rest.isNone() && !covered.isNone()) {
                context.listings()
                        .putIfAbsent(
                                new SourceLister.Request(
                                        model.fact(),
                                        request.partitions()
                                                .intersect(TupleDomain.withColumnDomains(
                                                        Map.of(column.getName(), covered)))),
                                listing.only(partition -> covered.includesNullableValue(requireNonNull(
                                                HiveTables.keys(fact, partition).get(column))
                                        .getValue())));
                Optional<CubeAnswer> answer = planner.answer(
                                context, query.filter(List.of(new Condition(field, covered))), aggregation)
                        .filter(found -> !found.choices().isEmpty());
                if (answer.isPresent()) {
                    return Optional.of(new Part(answer.get(), TupleDomain.withColumnDomains(Map.of(column, covered))));
                }
            }
        }
        return Optional.empty();
    }

    /** Widens some values of a partition column until no segment has values both inside and outside them. */
    private static Domain wholeSegments(CubeView cube, HiveTableHandle fact, HiveColumnHandle column, Domain values) {
        Domain wider = Domain.union(Stream.concat(
                        Stream.of(values),
                        cube.segments().stream()
                                .map(segment -> segment.partitionValues(fact, column))
                                .filter(values::overlaps))
                .toList());
        return wider.equals(values) ? values : wholeSegments(cube, fact, column, wider);
    }
}

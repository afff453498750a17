package io.trinokylin.plugin.freshness;

import static java.util.Comparator.comparing;

import io.trino.spi.predicate.Domain;
import io.trino.spi.predicate.TupleDomain;
import io.trino.spi.type.Type;
import io.trino.spi.type.TypeManager;
import io.trinokylin.plugin.catalog.BuiltCube;
import io.trinokylin.plugin.catalog.BuiltSegment;
import io.trinokylin.plugin.expr.Condition;
import io.trinokylin.plugin.expr.Expr;
import io.trinokylin.plugin.match.Binding;
import io.trinokylin.plugin.match.Routes;
import io.trinokylin.plugin.scan.LookupJoin;
import io.trinokylin.plugin.source.Partitioning;
import io.trinokylin.store.model.Column;
import io.trinokylin.store.model.Join;
import io.trinokylin.store.model.Model;
import io.trinokylin.store.model.ModelExpression;
import io.trinokylin.store.segment.LookupVersion;
import io.trinokylin.store.segment.Segment;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/**
 * Narrows the freshness check of a fact table that is partitioned by a foreign key, such as a date's, to the keys that
 * the query's filters on the lookup leave. The other partitions cannot give the query a row, provided that the lookup
 * still equals the snapshot.
 *
 * @param partitions those to list
 * @param snapshots by join, the versions that this relies on
 */
public record LookupPruning(TupleDomain<String> partitions, Map<Join, LookupVersion> snapshots) {
    /** Reads snapshots. */
    public interface Keys {
        /** Returns a domain that holds every foreign key whose match meets the conditions. */
        Domain matching(LookupJoin join, List<Condition> conditions);
    }

    /** Returns the partitions that the query can see by its filters on the fact table alone. */
    static LookupPruning none(Binding binding, Model model, Partitioning partitioning) {
        return new LookupPruning(binding.partitions(model, partitioning), Map.of());
    }

    static LookupPruning of(BuiltCube cube, Binding binding, Partitioning partitioning, Keys keys, TypeManager types) {
        TupleDomain<String> partitions = binding.partitions(cube.model(), partitioning);
        Map<Join, LookupVersion> snapshots = new HashMap<>();
        for (Join join : binding.joins(cube.model())) {
            ModelExpression key = join.foreignKey().getFirst();
            Column foreign = key.columns().getFirst();
            Type type = key.asColumn().isPresent() && foreign.ofFact()
                    ? partitioning.keys().get(foreign.name())
                    : null;
            Optional<LookupVersion> newest = cube.segments().stream()
                    .map(BuiltSegment::segment)
                    .max(comparing(Segment::builtAt))
                    .map(segment -> segment.lookups().get(join.id()));
            if (type == null
                    || newest.isEmpty()
                    || !join.derivable()
                    || join.frozen()
                    || join.keys().size() > 1
                    || !binding.inner().contains(join.alias())) {
                continue;
            }
            LookupJoin lookup = LookupJoin.of(
                    join.alias(),
                    join,
                    List.of(new Expr.Field(foreign.alias(), foreign.name(), type)),
                    cube.columns(join.alias()),
                    newest.get().snapshot(),
                    types);
            List<Condition> conditions = binding.conditions().stream()
                    .filter(condition -> condition.expression() instanceof Expr.Field field
                            && field.relation().equals(join.alias())
                            && lookup.columns().containsKey(field.name())
                            && cube.columns(join.alias()).stream().anyMatch(known -> Routes.is(field, known)))
                    .toList();
            Domain matching = conditions.isEmpty() ? Domain.all(type) : keys.matching(lookup, conditions);
            if (!matching.isAll() && !matching.isNone()) {
                partitions = partitions.intersect(TupleDomain.withColumnDomains(Map.of(foreign.name(), matching)));
                snapshots.put(join, newest.get());
            }
        }
        return new LookupPruning(partitions, snapshots);
    }
}

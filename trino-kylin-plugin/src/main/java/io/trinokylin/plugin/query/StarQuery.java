package io.trinokylin.plugin.query;

import static io.trino.spi.type.BooleanType.BOOLEAN;

import io.trino.plugin.hive.HiveTableHandle;
import io.trino.spi.connector.ColumnHandle;
import io.trino.spi.predicate.Domain;
import io.trino.spi.predicate.TupleDomain;
import io.trinokylin.plugin.expr.Condition;
import io.trinokylin.plugin.expr.Expr;
import io.trinokylin.plugin.source.HiveTables;
import io.trinokylin.store.model.TableName;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;

/**
 * Joined and filtered tables, in a form that does not depend on the order of the joins. A column's relation is its
 * table's position in the list.
 *
 * @param where all filters, and the conditions of inner joins
 */
public record StarQuery(List<Source> sources, List<Condition> where) {
    /**
     * One table.
     *
     * @param on present if the table is on the outer side of a left join
     */
    public record Source(TableName table, Optional<List<Condition>> on) {}

    /** Returns the query that a Hive scan stands for. Of what Hive has been told, it enforces only this. */
    public static StarQuery of(HiveTableHandle table) {
        return new StarQuery(
                List.of(new Source(HiveTables.name(table), Optional.empty())),
                conditions(table.getEnforcedConstraint()).orElseThrow());
    }

    /** Returns nothing if a column has no expression. */
    public static Optional<List<Condition>> conditions(TupleDomain<ColumnHandle> summary) {
        if (summary.isNone()) {
            return Optional.of(List.of(Condition.isTrue(Expr.Literal.of(BOOLEAN, false))));
        }
        Map<ColumnHandle, Domain> domains = summary.getDomains().orElseThrow();
        List<Condition> conditions = domains.entrySet().stream()
                .flatMap(entry ->
                        ExprColumn.expressionOf(entry.getKey())
                                .map(column -> new Condition(column, entry.getValue()))
                                .stream())
                .toList();
        return Optional.of(conditions).filter(_ -> conditions.size() == domains.size());
    }

    /** Returns the conditions of the outer joins, then the others. */
    public Stream<Condition> conditions() {
        return Stream.concat(
                sources.stream().flatMap(source -> source.on().orElse(List.of()).stream()), where.stream());
    }

    public StarQuery filter(List<Condition> conditions) {
        return new StarQuery(sources, Condition.merge(Stream.concat(where.stream(), conditions.stream())));
    }

    /** Returns what another query's column is called once that query is joined to this one. */
    public Expr.Field joined(Expr.Field field) {
        return new Expr.Field(
                Integer.toString(Integer.parseInt(field.relation()) + sources.size()), field.name(), field.type());
    }

    /** Joins another query, given conditions over the columns of both as they are called afterwards. */
    public Optional<StarQuery> join(StarQuery other, List<Condition> on, boolean outer) {
        UnaryOperator<List<Condition>> moved = conditions -> conditions.stream()
                .map(condition -> condition.replace(this::joined))
                .toList();
        List<Condition> added =
                Stream.concat(moved.apply(other.where).stream(), on.stream()).toList();
        List<Source> all = new ArrayList<>(sources);
        if (!outer) {
            other.sources.forEach(
                    source -> all.add(new Source(source.table(), source.on().map(moved))));
            return Optional.of(new StarQuery(all, where).filter(added));
        }
        all.add(new Source(other.sources.getFirst().table(), Optional.of(added)));
        return other.sources.size() == 1 ? Optional.of(new StarQuery(all, where)) : Optional.empty();
    }
}

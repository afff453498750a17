package io.trinokylin.plugin.query;

import io.trino.spi.connector.ConnectorTableHandle;
import io.trinokylin.plugin.expr.Condition;
import io.trinokylin.plugin.expr.Expr;
import io.trinokylin.store.model.TableName;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;

/**
 * Joined and filtered tables, in a form that does not depend on the order of the joins. A column's relation is its
 * table's position in the list.
 *
 * @param where all filters, and the conditions of inner joins
 */
public record StarQuery(List<Table> sources, List<Condition> where) {
    /**
     * One table.
     *
     * @param scan the source's handle when the table was first offered, which says what version of it the query reads
     * @param on present if the table is on the outer side of a left join
     */
    public record Table(TableName table, ConnectorTableHandle scan, Optional<List<Condition>> on) {}

    /** Returns the query that reads all of one table. */
    public static StarQuery of(TableName table, ConnectorTableHandle scan) {
        return new StarQuery(List.of(new Table(table, scan, Optional.empty())), List.of());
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
        return Expr.Field.ofTable(field.table() + sources.size(), field.name(), field.type());
    }

    /** Joins another query, given conditions over the columns of both as they are called afterwards. */
    public Optional<StarQuery> join(StarQuery other, List<Condition> on, boolean outer) {
        UnaryOperator<List<Condition>> moved = conditions -> conditions.stream()
                .map(condition -> condition.replace(this::joined))
                .toList();
        List<Condition> added =
                Stream.concat(moved.apply(other.where).stream(), on.stream()).toList();
        List<Table> all = new ArrayList<>(sources);
        if (!outer) {
            other.sources.forEach(source ->
                    all.add(new Table(source.table(), source.scan(), source.on().map(moved))));
            return Optional.of(new StarQuery(all, where).filter(added));
        }
        all.add(new Table(
                other.sources.getFirst().table(), other.sources.getFirst().scan(), Optional.of(added)));
        return other.sources.size() == 1 ? Optional.of(new StarQuery(all, where)) : Optional.empty();
    }
}

package io.trinokylin.store.model;

import static java.util.stream.Collectors.joining;

import com.google.common.collect.Streams;
import io.trinokylin.store.Ids;
import io.trinokylin.store.Sql;
import java.util.Collection;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/**
 * A lookup table and how rows reach it.
 *
 * @param id changes when the table, the condition or the strategy does, here or in a join that this one hangs from
 * @param period a further condition, for a lookup that has a row for each period of a key
 * @param filter the lookup's rows that can match. Its snapshot has no others
 * @param frozen whether built segments keep answering with the attributes that they were built with
 */
public record Join(
        String id,
        String alias,
        TableName table,
        Kind kind,
        List<Key> keys,
        Optional<Period> period,
        Optional<RowFilter> filter,
        Strategy strategy,
        boolean frozen) {
    public enum Kind {
        INNER,
        LEFT
    }

    /** When the join is made, and with what. */
    public enum Strategy {
        /** At build time, with a snapshot that queries can use too. */
        SNAPSHOT,
        /** At build time, with the table itself, which may be of any size. */
        DIRECT,
        /**
         * As DIRECT, but a row may match several. It is then counted once for each, so every query must make the join.
         */
        TO_MANY,
        /** At query time, with a snapshot. The cuboids hold nothing of the lookup, so they outlive any change to it. */
        AT_QUERY
    }

    /** One equality of the condition, between an expression of earlier tables and one of the lookup. */
    public record Key(ModelExpression foreign, ModelExpression primary) {}

    /** The condition that a value lies between two limits, which are the lookup's. */
    public record Period(ModelExpression value, Limit start, Limit end) {
        String sql() {
            return start.below(start.expression().sql(), value.sql()) + " AND "
                    + end.below(value.sql(), end.expression().sql());
        }
    }

    /**
     * One end of a period.
     *
     * @param included whether the period has the limit itself
     * @param open whether NULL stands for no limit
     */
    public record Limit(ModelExpression expression, boolean included, boolean open) {
        private String below(String low, String high) {
            return orOpen("(%s) %s (%s)".formatted(low, included ? "<=" : "<", high));
        }

        /** Returns a predicate that is also true where there is no limit. */
        public String orOpen(String predicate) {
            return open ? "(%s OR (%s) IS NULL)".formatted(predicate, expression.sql()) : predicate;
        }
    }

    /**
     * Returns the hidden dimension that says whether a row found its match. Cuboids keep unmatched rows apart by it, so
     * one cube answers the inner join, the left join and no join at all.
     */
    public StoredColumn matched() {
        return new StoredColumn(Ids.columnName("matched", List.of(id)), "boolean");
    }

    public List<ModelExpression> foreignKey() {
        return keys.stream().map(Key::foreign).toList();
    }

    public List<ModelExpression> primaryKey() {
        return keys.stream().map(Key::primary).toList();
    }

    /** Returns all the columns of the condition, the lookup's key first. */
    public Stream<Column> columns() {
        Stream<ModelExpression> compared = Streams.concat(
                primaryKey().stream(),
                foreignKey().stream(),
                period.stream()
                        .flatMap(range -> Stream.of(
                                range.start().expression(), range.end().expression(), range.value())));
        return Stream.concat(
                compared.flatMap(expression -> expression.columns().stream()),
                filter.stream().flatMap(rows -> rows.columns().stream()));
    }

    /** Returns a subquery of the lookup's rows that can match, with some columns under their qualified names. */
    public String select(Collection<Column> columns) {
        String all = Column.select(columns, table);
        return filter.map(rows -> "(SELECT * FROM %s WHERE %s)".formatted(all, rows.sql()))
                .orElse(all);
    }

    /**
     * Returns the SQL that joins the lookup table itself, and adds {@link #matched} as a column that is true or NULL.
     */
    public String leftJoin(Collection<Column> columns) {
        return " LEFT JOIN (SELECT *, true AS %s FROM %s) ON %s"
                .formatted(Sql.identifier(matched().id()), select(columns), condition());
    }

    public boolean precomputed() {
        return strategy != Strategy.AT_QUERY;
    }

    public boolean snapshotted() {
        return strategy == Strategy.SNAPSHOT || strategy == Strategy.AT_QUERY;
    }

    /** Returns whether a query can find a row's match from its foreign key alone. */
    public boolean derivable() {
        return snapshotted()
                && period.isEmpty()
                && keys.stream().allMatch(key -> key.primary().asColumn().isPresent());
    }

    /** Returns the join's condition over qualified names, less its filter. */
    public String condition() {
        return Stream.concat(
                        keys.stream()
                                .map(key -> "(%s) = (%s)"
                                        .formatted(
                                                key.foreign().sql(),
                                                key.primary().sql())),
                        period.stream().map(Period::sql))
                .collect(joining(" AND "));
    }
}

package io.trinokylin.store.model;

import static java.util.stream.Collectors.joining;

import com.google.common.collect.Streams;
import io.trinokylin.store.Ids;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/**
 * A lookup table and how rows reach it.
 *
 * @param id changes when the table, the condition or the strategy does, here or in a join that this one hangs from
 * @param period a further condition, for a lookup that has a row for each period of a key
 * @param frozen whether built segments keep answering with the attributes that they were built with
 */
public record Join(
        String id,
        String alias,
        TableName table,
        Kind kind,
        List<Key> keys,
        Optional<Period> period,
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

    /** One equality of the condition. */
    public record Key(Column foreign, Column primary) {}

    /** The condition {@code value >= start AND value < end}, where the bounds are the lookup's. */
    public record Period(Column value, Column start, Column end) {}

    /**
     * Returns the hidden dimension that says whether a row found its match. Cuboids keep unmatched rows apart by it, so
     * one cube answers the inner join, the left join and no join at all.
     */
    public StoredColumn matched() {
        return new StoredColumn(Ids.columnName("matched", List.of(id)), "boolean");
    }

    public List<Column> foreignKey() {
        return keys.stream().map(Key::foreign).toList();
    }

    public List<Column> primaryKey() {
        return keys.stream().map(Key::primary).toList();
    }

    /** Returns all the columns of the condition, the lookup's key first. */
    public Stream<Column> columns() {
        return Streams.concat(
                primaryKey().stream(),
                foreignKey().stream(),
                period.stream().flatMap(range -> Stream.of(range.start(), range.end(), range.value())));
    }

    public boolean precomputed() {
        return strategy != Strategy.AT_QUERY;
    }

    public boolean snapshotted() {
        return strategy == Strategy.SNAPSHOT || strategy == Strategy.AT_QUERY;
    }

    /** Returns whether a query can find a row's match from its foreign key alone. */
    public boolean derivable() {
        return snapshotted() && period.isEmpty();
    }

    /** Returns the join's condition over qualified names. */
    public String condition() {
        return Stream.concat(
                        keys.stream()
                                .map(key -> key.foreign().sql() + " = "
                                        + key.primary().sql()),
                        period.stream()
                                .map(range -> "%1$s >= %2$s AND %1$s < %3$s"
                                        .formatted(
                                                range.value().sql(),
                                                range.start().sql(),
                                                range.end().sql())))
                .collect(joining(" AND "));
    }
}

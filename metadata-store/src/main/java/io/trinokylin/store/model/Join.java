package io.trinokylin.store.model;

import static java.util.stream.Collectors.joining;

import io.trinokylin.store.Ids;
import java.util.List;

/**
 * A lookup table and how rows reach it.
 *
 * @param id changes when the table or the condition does, here or in a join that this one hangs from
 * @param frozen whether built segments keep answering with the attributes that they were built with
 */
public record Join(String id, String alias, TableName table, Kind kind, List<Key> keys, boolean frozen) {
    public enum Kind {
        INNER,
        LEFT
    }

    /** One equality of the condition. */
    public record Key(Column foreign, Column primary) {}

    /**
     * Returns the hidden dimension that says whether a row found its match. Cuboids keep unmatched rows apart by it,
     * so one cube answers the inner join, the left join and no join at all.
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

    /** Returns the join's condition over qualified names. */
    public String condition() {
        return keys.stream()
                .map(key -> key.foreign().sql() + " = " + key.primary().sql())
                .collect(joining(" AND "));
    }
}

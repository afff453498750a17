package io.trinokylin.store.segment;

import com.google.common.collect.ImmutableSortedMap;
import com.google.common.collect.Maps;
import java.util.Collection;
import java.util.Map;

/**
 * How a table's bytes become values.
 *
 * @param settings the Hive settings that change values
 * @param columns each column's position and type
 */
public record SchemaFingerprint(String settings, Map<String, String> columns) {
    /** Stands in a column's entry, in place of a position, for a partition column. */
    public static final String KEY = "key";

    public SchemaFingerprint narrow(Collection<String> names) {
        return new SchemaFingerprint(settings, ImmutableSortedMap.copyOf(Maps.filterKeys(columns, names::contains)));
    }

    /** Returns whether a table that now has the given layout gives the same values for these columns. */
    public boolean holdsIn(SchemaFingerprint current) {
        return settings.equals(current.settings) && current.columns.entrySet().containsAll(columns.entrySet());
    }
}

package io.trinokylin.plugin.build;

import static java.util.Objects.requireNonNull;

import io.trino.spi.Page;
import io.trinokylin.plugin.query.ExprColumn;
import io.trinokylin.plugin.vector.Vector;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;

/** A page of an insert, with the columns of its lookups, which are fetched when they are asked for. */
final class JoinedRows {
    private final int count;
    private final Map<String, Vector> columns = new ConcurrentHashMap<>();
    private final Map<LookupRows, int[]> positions = new LinkedHashMap<>();

    JoinedRows(Page page, List<ExprColumn> channels, List<LookupRows> lookups) {
        this.count = page.getPositionCount();
        for (int channel = 0; channel < page.getChannelCount(); channel++) {
            columns.put(
                    channels.get(channel).name(),
                    new Vector(channels.get(channel).type(), page.getBlock(channel)));
        }
        lookups.forEach(lookup -> positions.put(lookup, lookup.find(this::column)));
    }

    int count() {
        return count;
    }

    int[] positions(LookupRows lookup) {
        return requireNonNull(positions.get(lookup));
    }

    Vector column(String name) {
        return columns.computeIfAbsent(name, _ -> {
            LookupRows lookup = positions.keySet().stream()
                    .filter(candidate -> candidate.has(name))
                    .findFirst()
                    .orElseThrow();
            return lookup.column(name, positions(lookup));
        });
    }
}

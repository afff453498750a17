package io.trinokylin.store.task;

import com.google.common.collect.Streams;
import io.trinokylin.store.segment.Bounds;
import io.trinokylin.store.segment.Content;
import io.trinokylin.store.segment.StoredTable;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/**
 * What an insert, or one writer of it, wrote.
 *
 * @param tables one for each target, in their order
 * @param bounds by dimension id, and by {@link Bounds#ofValues}
 * @param contents by the key of a source file
 */
public record Written(List<StoredTable> tables, Map<String, Bounds> bounds, Map<String, Content> contents) {
    public Written plus(Written other) {
        Map<String, Content> allContents = new HashMap<>(contents);
        other.contents.forEach((path, content) -> allContents.merge(path, content, Content::plus));
        return new Written(
                Streams.zip(tables.stream(), other.tables.stream(), StoredTable::plus)
                        .toList(),
                Bounds.span(bounds, other.bounds),
                allContents);
    }
}

package io.trinokylin.builder.source;

import com.google.common.collect.Collections2;
import com.google.common.collect.ImmutableSortedSet;
import io.trinokylin.store.model.TableName;
import io.trinokylin.store.task.Task;
import java.util.Collection;

/**
 * A file that the source would read now.
 *
 * @param key the values of its table's file columns
 * @param modified in epoch milliseconds, by the storage's clock
 */
public record ListedFile(String key, String version, String partition, long modified) {
    public static Task.Pin pin(TableName table, Collection<ListedFile> files) {
        return new Task.Pin(
                table,
                ImmutableSortedSet.copyOf(Collections2.transform(files, ListedFile::version)),
                ImmutableSortedSet.copyOf(Collections2.transform(files, ListedFile::partition)));
    }
}

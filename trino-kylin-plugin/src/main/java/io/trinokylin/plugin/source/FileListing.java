package io.trinokylin.plugin.source;

import static com.google.common.collect.ImmutableSet.toImmutableSet;

import io.trinokylin.store.model.TableName;
import io.trinokylin.store.segment.LookupVersion;
import io.trinokylin.store.task.Task;
import java.util.Map;

/**
 * The files that the source would read from some partitions of a table.
 *
 * @param files by version
 * @param digest the version of all the files together
 * @param listedAt by {@link System#nanoTime}, from before the listing began
 */
public record FileListing(Map<String, File> files, String digest, long listedAt) {
    /**
     * A file of the source.
     *
     * @param version changes whenever the rows that are read from the file may have
     * @param key see {@link SourceTable#fileColumns}
     * @param modified in epoch milliseconds, by the storage's clock
     */
    public record File(String version, String key, String partition, long modified, long bytes) {}

    public static FileListing of(Map<String, File> files, long listedAt) {
        return new FileListing(files, LookupVersion.versionOf(files.keySet()), listedAt);
    }

    /** Returns all the listed files, for a scan to be pinned to. */
    public Task.Pin pin(TableName table) {
        return new Task.Pin(
                table,
                files.keySet(),
                files.values().stream().map(File::partition).collect(toImmutableSet()));
    }
}

package io.trinokylin.plugin.source;

import com.google.common.collect.ImmutableMap;
import com.google.common.collect.Maps;
import java.util.Map;
import java.util.function.Predicate;

/**
 * The files that Hive would read from some partitions of a table.
 *
 * @param files by version
 * @param digest the version of all the files together
 * @param listedAt by {@link System#nanoTime}, from before the listing began
 */
public record Listing(Map<String, File> files, String digest, long listedAt) {
    /** A file, with the name of its partition. */
    public record File(String path, String partition, long modified) {}

    /** Returns the files of some partitions. A part of a table has no version of its own. */
    public Listing only(Predicate<String> partitions) {
        return new Listing(
                ImmutableMap.copyOf(Maps.filterValues(files, file -> partitions.test(file.partition()))), "", listedAt);
    }
}

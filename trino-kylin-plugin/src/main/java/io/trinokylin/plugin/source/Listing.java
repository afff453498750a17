package io.trinokylin.plugin.source;

import java.util.Map;

/**
 * The files that Hive would read from some partitions of a table.
 *
 * @param files by version
 * @param digest the version of all the files together
 * @param listedAt by {@link System#nanoTime}, from before the listing began
 */
public record Listing(Map<String, File> files, String digest, long listedAt) {
    /** A file, with the name of its partition. */
    public record File(String path, String partition, long bytes) {}
}

package io.trinokylin.store.segment;

/**
 * A file of the fact table, as one segment read it.
 *
 * @param version a digest of its path, size, time and everything in the metastore that says how to read it
 * @param partition the name of its Hive partition
 * @param content the rows of it that fell in the segment's range
 */
public record SourceFile(String version, String partition, TimeSpan span, Content content) {}

package io.trinokylin.plugin.buckets;

import org.jspecify.annotations.Nullable;

/**
 * One value of a dimension, with the earliest and the latest value of its column among the rows that have it.
 *
 * @param key null, as are the other two, for the rows whose time is NULL
 */
public record Bucket(
        @Nullable Object key,
        @Nullable Object min,
        @Nullable Object max,
        long rows) {}

package io.trinokylin.store.segment;

import java.util.OptionalLong;

/**
 * An immutable Parquet file.
 *
 * @param directory relative to the storage location; one build attempt wrote all that is in it
 * @param sourceRows the total of its count of rows; absent if it has no such column, or was written in format 1
 */
public record DataFile(String directory, String name, long rows, long bytes, OptionalLong sourceRows) {
    public DataFile counted(long total) {
        return new DataFile(directory, name, rows, bytes, OptionalLong.of(total));
    }

    public String path() {
        return directory + "/" + name;
    }
}

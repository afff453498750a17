package io.trinokylin.store.segment;

/**
 * An immutable Parquet file.
 *
 * @param directory relative to the storage location; one build attempt wrote all that is in it
 */
public record DataFile(String directory, String name, long rows, long bytes) {
    public String path() {
        return directory + "/" + name;
    }
}

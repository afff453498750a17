package io.trinokylin.store.segment;

import java.util.Collection;
import java.util.List;
import java.util.stream.Stream;

/**
 * The files of a cuboid or a lookup snapshot. Each file is sorted by the dimensions and holds a combination of them
 * once. Several files may hold the same combination.
 */
public record StoredTable(List<String> dimensions, List<String> states, List<DataFile> files) {
    public long rows() {
        return files.stream().mapToLong(DataFile::rows).sum();
    }

    public long bytes() {
        return files.stream().mapToLong(DataFile::bytes).sum();
    }

    public boolean holds(Collection<String> neededDimensions, Collection<String> neededStates) {
        return dimensions.containsAll(neededDimensions) && states.containsAll(neededStates);
    }

    /** Returns this table with the rows of another, which has at least the same columns. */
    public StoredTable plus(StoredTable other) {
        return new StoredTable(
                dimensions,
                states,
                Stream.concat(files.stream(), other.files.stream()).toList());
    }
}

package io.trinokylin.builder.source;

import com.google.common.collect.Lists;
import io.trinokylin.builder.FailedException;
import io.trinokylin.builder.trino.QueryException;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.Consumer;

/** Finds the partitions that cannot be listed or read, by halving, so that work on the others can go on. */
final class BadPartitions {
    static final int MOST = 50;

    private final Map<String, String> errors = new TreeMap<>();

    /** Returns the source's error, by partition. */
    Map<String, String> errors() {
        return errors;
    }

    /** Does the work on all partitions for which it succeeds. Work that fails must leave nothing behind. */
    void tolerate(List<String> partitions, Consumer<List<String>> work) {
        try {
            work.accept(partitions);
        } catch (QueryException e) {
            if (!e.isSourceError() || partitions.isEmpty()) {
                throw e;
            }
            if (partitions.size() > 1) {
                Lists.partition(partitions, Math.ceilDiv(partitions.size(), 2)).forEach(half -> tolerate(half, work));
                return;
            }
            errors.put(partitions.getFirst(), String.valueOf(e.getMessage()));
            if (errors.size() > MOST) {
                throw new FailedException(
                        "More than %d partitions cannot be read, such as %s: %s. Mend or drop them, or leave them out with --from or the model's partition.start"
                                .formatted(MOST, partitions.getFirst(), e.getMessage()),
                        e);
            }
        }
    }
}

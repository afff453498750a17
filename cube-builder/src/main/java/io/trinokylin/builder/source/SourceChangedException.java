package io.trinokylin.builder.source;

import io.trinokylin.builder.FailedException;
import io.trinokylin.store.model.TableName;

/** Something that was pinned is no longer there. What was read from it must not be published. */
public final class SourceChangedException extends FailedException {
    public SourceChangedException(TableName table) {
        super("Table " + table + " changed while it was being read");
    }
}

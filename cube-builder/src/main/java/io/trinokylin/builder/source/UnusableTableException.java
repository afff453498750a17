package io.trinokylin.builder.source;

import io.trinokylin.store.BadInputException;

/** A table is missing, or is of a kind that no cube can be built on. */
final class UnusableTableException extends BadInputException {
    UnusableTableException(String message) {
        super(message);
    }
}

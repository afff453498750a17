package io.trinokylin.store.db;

import org.jspecify.annotations.Nullable;

/** The store cannot be used. The message never holds its URL, which may hold a password. */
public final class StoreException extends RuntimeException {
    public StoreException(String message, @Nullable Throwable cause) {
        super(message, cause);
    }
}

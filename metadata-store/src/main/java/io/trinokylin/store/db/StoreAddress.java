package io.trinokylin.store.db;

import io.trinokylin.store.BadInputException;
import java.util.Optional;

/** Where a store is, and how to log in to it. */
public record StoreAddress(String url, Optional<String> user, Optional<String> password) {
    public StoreAddress {
        if (!url.startsWith("jdbc:sqlite:") && !url.startsWith("jdbc:postgresql:")) {
            throw new BadInputException("kylin.metadata.url must start with jdbc:sqlite: or jdbc:postgresql:");
        }
    }

    /** Returns whether the store is a file, and so serves one machine. */
    public boolean embedded() {
        return url.startsWith("jdbc:sqlite:");
    }

    @Override
    public String toString() {
        return embedded() ? url : "the PostgreSQL store";
    }
}

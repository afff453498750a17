package io.trinokylin.store.segment;

import io.trinokylin.store.Ids;
import java.util.Collection;

/**
 * The version of a lookup table that a segment was joined with. Its key was unique.
 *
 * @param version a digest of the versions of its files
 * @param snapshot the columns in use
 */
public record LookupVersion(String version, Layout layout, StoredTable snapshot) {
    public static String versionOf(Collection<String> fileVersions) {
        return Ids.digest(fileVersions.stream().sorted().toList());
    }

    public boolean holdsFor(String currentVersion, Layout currentLayout) {
        return version.equals(currentVersion) && layout.holdsIn(currentLayout);
    }
}

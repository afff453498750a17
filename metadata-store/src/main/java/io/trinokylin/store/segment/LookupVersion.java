package io.trinokylin.store.segment;

import com.fasterxml.jackson.annotation.JsonProperty;
import io.trinokylin.store.Ids;
import java.util.Collection;

/**
 * The version of a lookup table that a segment was joined with. Its key was unique.
 *
 * @param version a digest of the versions of its files
 * @param snapshot the columns in use
 */
public record LookupVersion(
        String version, @JsonProperty("layout") SchemaFingerprint fingerprint, StoredTable snapshot) {
    public static String versionOf(Collection<String> fileVersions) {
        return Ids.digest(fileVersions.stream().sorted().toList());
    }

    public boolean holdsFor(String currentVersion, SchemaFingerprint currentLayout) {
        return version.equals(currentVersion) && fingerprint.holdsIn(currentLayout);
    }
}

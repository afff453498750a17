package io.trinokylin.store.segment;

import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.annotation.JsonProperty;
import io.trinokylin.store.Ids;
import java.util.Collection;
import java.util.Map;

/**
 * The version of a lookup table that a segment was joined with. Its key was unique.
 *
 * @param version a digest of the versions of its files
 * @param snapshot the columns in use
 * @param bounds of the snapshot's numbers, by {@link Bounds#ofValues}
 */
public record LookupVersion(
        String version,
        @JsonProperty("layout") SchemaFingerprint fingerprint,
        StoredTable snapshot,
        Map<String, Bounds> bounds) {

    public LookupVersion {
        // Format 1 has no bounds.
        bounds = requireNonNullElse(bounds, Map.of());
    }

    public static String versionOf(Collection<String> fileVersions) {
        return Ids.digest(fileVersions.stream().sorted().toList());
    }

    public boolean holdsFor(String currentVersion, SchemaFingerprint currentLayout) {
        return version.equals(currentVersion) && fingerprint.holdsIn(currentLayout);
    }
}

package io.trinokylin.plugin.read;

import io.trino.spi.connector.ConnectorSplit;
import io.trinokylin.store.segment.DataFile;
import java.util.List;
import java.util.Optional;

/**
 * One of the shares in which a roll-up is computed. No group is in two shares.
 *
 * @param byRowGroup whether the shares are row groups, which they can be if no two rows make one group; if not, they
 *     are hashes of the key
 */
public record CubeSplit(Rollup rollup, List<Part> parts, Optional<TopN> topN, int share, int shares, boolean byRowGroup)
        implements ConnectorSplit {

    /** Files that are read the same way. */
    public record Part(Reading reading, List<DataFile> files) {}

    @Override
    public long getRetainedSizeInBytes() {
        return 1_000
                + parts.stream()
                        .mapToLong(part -> 1_000 + 300L * part.files().size())
                        .sum();
    }

    /** Returns the one split of a roll-up that is not shared out. */
    public static CubeSplit whole(Rollup rollup, List<Part> parts) {
        return new CubeSplit(rollup, parts, Optional.empty(), 0, 1, false);
    }
}

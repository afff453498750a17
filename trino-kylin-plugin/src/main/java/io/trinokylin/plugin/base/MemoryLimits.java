package io.trinokylin.plugin.base;

import com.google.common.collect.Maps;
import io.airlift.configuration.ConfigurationLoader;
import io.airlift.configuration.ConfigurationUtils;
import io.airlift.units.DataSize;
import io.trino.plugin.base.configuration.HeapSizeParser;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.Map;

/**
 * How much memory this plugin's writers and roll-ups may plan to use. Trino tells a connector none of its limits, so
 * they are read from the server's own configuration.
 *
 * @param perNode what one query may hold on this node
 * @param perCluster what it may hold on all nodes together
 */
public record MemoryLimits(long heap, long perNode, long perCluster) {
    /**
     * A writer holds as much again while it derives cuboids and writes them, and the statement's joins need some too.
     */
    private static final double WRITER_SHARE = 0.4;

    /** The rest of the query needs memory as well, and a dashboard sends many queries at once. */
    private static final double ROLLUP_SHARE = 0.25;

    public static MemoryLimits ofServer() {
        try {
            return of(
                    Runtime.getRuntime().maxMemory(),
                    ConfigurationUtils.replaceEnvironmentVariables(Maps.filterKeys(
                            ConfigurationLoader.loadProperties(), key -> key.startsWith("query.max-memory"))));
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    /** The defaults are Trino's. A limit that comes from a secrets provider is taken as unset. */
    static MemoryLimits of(long heap, Map<String, String> properties) {
        Map<String, String> plain = Maps.filterValues(properties, value -> !value.contains("${"));
        return new MemoryLimits(
                heap,
                HeapSizeParser.DEFAULT
                        .parse(plain.getOrDefault("query.max-memory-per-node", "30%"))
                        .toBytes(),
                DataSize.valueOf(plain.getOrDefault("query.max-memory", "20GB")).toBytes());
    }

    /**
     * Returns what a writer may aggregate before it spills, given how many nodes the insert runs on and how many
     * writers share this one.
     */
    public long writerBudget(int nodes, int writersHere) {
        return (long) (WRITER_SHARE
                * Math.min(Math.min((double) perNode, (double) perCluster / nodes), 0.7 * heap / writersHere));
    }

    /** Returns what one of a roll-up's splits may hold. */
    public long rollupBudget(int splits, int cores) {
        return (long) (ROLLUP_SHARE
                * Math.min((double) perNode / Math.max(2, Math.min(splits, cores)), (double) perCluster / splits));
    }

    /**
     * Returns the most that one query may load of lookups' snapshots. Loading takes up to three times as much for a
     * moment.
     */
    public long snapshotBudget() {
        return perNode / 6;
    }
}

package io.trinokylin.plugin.base;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.Map;
import org.junit.jupiter.api.Test;

class MemoryLimitsTest {
    private static final long GB = 1L << 30;

    @Test
    void fourLargeWorkersSpillBeforeTheClustersLimit() {
        MemoryLimits limits = new MemoryLimits(64 * GB, 19 * GB, 20 * GB);
        assertThat(4 * 2 * limits.writerBudget(4, 1)).isLessThan(limits.perCluster());
        assertThat(64 * limits.rollupBudget(64, 16)).isLessThan(limits.perCluster());
    }

    @Test
    void writersOfSeveralJobsShareANode() {
        MemoryLimits limits = new MemoryLimits(10 * GB, 6 * GB, 20 * GB);
        assertThat(4 * 2 * limits.writerBudget(1, 4)).isLessThan(7 * GB);
    }

    @Test
    void theLimitsAreThoseOfTheServersConfiguration() {
        long heap = Runtime.getRuntime().maxMemory();
        assertThat(MemoryLimits.of(heap, Map.of("query.max-memory", "1GB", "query.max-memory-per-node", "64MB")))
                .isEqualTo(new MemoryLimits(heap, 64 << 20, GB));
        assertThat(MemoryLimits.of(heap, Map.of("query.max-memory", "${vault:limit}"))
                        .perCluster())
                .isEqualTo(20 * GB);
    }
}

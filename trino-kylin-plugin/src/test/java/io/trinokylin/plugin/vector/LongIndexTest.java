package io.trinokylin.plugin.vector;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.HashMap;
import java.util.Map;
import java.util.Random;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;

class LongIndexTest {
    /** Keys cluster anywhere, the two ends of the range included, with or without outliers. */
    @Property(seed = "1", tries = 200)
    void findsWhatAMapWould(@ForAll long centre, @ForAll boolean outliers, @ForAll Random random) {
        LongIndex index = new LongIndex();
        Map<Long, Integer> expected = new HashMap<>();
        int spread = 1 << random.nextInt(18);
        for (int step = 0; step < 2000; step++) {
            long key =
                    outliers && random.nextInt(500) == 0 ? random.nextLong() : centre + random.nextInt(-spread, spread);
            assertThat(index.get(key)).isEqualTo(expected.getOrDefault(key, LongIndex.ABSENT));
            assertThat(index.getAll(new long[] {key})).containsExactly(index.get(key));
            int position = expected.size();
            assertThat(index.putIfAbsent(key, position)).isEqualTo(expected.computeIfAbsent(key, _ -> position));
        }
    }
}

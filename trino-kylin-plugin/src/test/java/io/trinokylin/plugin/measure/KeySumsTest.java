package io.trinokylin.plugin.measure;

import static java.util.stream.Collectors.toMap;
import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.collect.Maps;
import java.util.HashMap;
import java.util.Map;
import java.util.Random;
import java.util.stream.IntStream;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;

class KeySumsTest {
    /**
     * Whatever lists are cut and merged, a listed sum is the true one, and no key that is left out is above the floor.
     */
    @Property(seed = "1", tries = 500)
    void cutListsNeverClaimTooMuch(@ForAll Random random) {
        KeySums.Algebra algebra = new KeySums.Algebra(false);
        Map<Integer, Long> truth = new HashMap<>();
        KeySums.Ranking ranking = merged(algebra, random, 2, truth);
        Map<Integer, Long> listed = IntStream.range(0, ranking.keys().length)
                .boxed()
                .collect(toMap(index -> ranking.keys()[index], index -> ranking.sums()[index]));
        assertThat(truth).containsAllEntriesOf(listed);
        Maps.filterKeys(truth, key -> !listed.containsKey(key))
                .values()
                .forEach(sum ->
                        assertThat(sum).isLessThanOrEqualTo(ranking.floor().orElseThrow()));
    }

    private static KeySums.Ranking merged(KeySums.Algebra algebra, Random random, int depth, Map<Integer, Long> truth) {
        KeySums sums = new KeySums(algebra);
        for (int part = random.nextInt(depth == 0 ? 30 : 3); part >= 0; part--) {
            if (depth == 0) {
                int key = random.nextInt(12);
                long value = random.nextInt(100) * (12L - key) - 100;
                sums.add(key, value);
                truth.merge(key, value, Long::sum);
            } else {
                KeySums.Ranking child = merged(algebra, random, depth - 1, truth);
                sums.addAll(child.keys(), child.sums(), child.floor());
            }
        }
        return sums.top(4 + random.nextInt(10), true);
    }
}

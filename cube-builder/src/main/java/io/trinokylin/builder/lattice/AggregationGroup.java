package io.trinokylin.builder.lattice;

import com.google.common.collect.Sets;
import java.math.BigInteger;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.IntStream;

/**
 * Dimensions that are queried together, with the rules that prune their combinations. The rules are Kylin 5's.
 *
 * @param dimensionCap the most units in a cuboid, where a hierarchy or a joint is one unit and mandatory dimensions are
 *     free; 0 for no cap
 */
public record AggregationGroup(
        List<String> includes,
        List<String> mandatory,
        List<List<String>> hierarchies,
        List<List<String>> joints,
        int dimensionCap) {
    /** Returns how many combinations the rules allow, without listing them. The one that uses no unit is counted. */
    BigInteger combinations() {
        List<List<List<String>>> units = units();
        BigInteger[] byUnitsUsed = new BigInteger[Math.min(cap(), units.size()) + 1];
        Arrays.fill(byUnitsUsed, BigInteger.ZERO);
        byUnitsUsed[0] = BigInteger.ONE;
        for (List<List<String>> choices : units) {
            for (int used = byUnitsUsed.length - 1; used > 0; used--) {
                byUnitsUsed[used] =
                        byUnitsUsed[used].add(byUnitsUsed[used - 1].multiply(BigInteger.valueOf(choices.size())));
            }
        }
        return Arrays.stream(byUnitsUsed).reduce(BigInteger.ZERO, BigInteger::add);
    }

    /** Lists the combinations. The first is the mandatory dimensions alone. */
    List<Set<String>> enumerate() {
        record Partial(Set<String> dimensions, int unitsUsed) {}
        List<Partial> found = new ArrayList<>(List.of(new Partial(Set.copyOf(mandatory), 0)));
        for (List<List<String>> choices : units()) {
            for (Partial partial : List.copyOf(found)) {
                if (partial.unitsUsed() < cap()) {
                    choices.forEach(choice -> found.add(new Partial(
                            Sets.union(partial.dimensions(), Set.copyOf(choice)).immutableCopy(),
                            partial.unitsUsed() + 1)));
                }
            }
        }
        return found.stream().map(Partial::dimensions).toList();
    }

    private int cap() {
        return dimensionCap == 0 ? Integer.MAX_VALUE : dimensionCap;
    }

    /** Returns, for each unit, the ways to use it. */
    private List<List<List<String>>> units() {
        List<List<List<String>>> units = new ArrayList<>();
        Set<String> plain = new LinkedHashSet<>(includes);
        mandatory.forEach(plain::remove);
        for (List<String> hierarchy : hierarchies) {
            units.add(IntStream.rangeClosed(1, hierarchy.size())
                    .mapToObj(depth -> hierarchy.subList(0, depth))
                    .toList());
            hierarchy.forEach(plain::remove);
        }
        for (List<String> joint : joints) {
            units.add(List.of(joint));
            joint.forEach(plain::remove);
        }
        plain.forEach(dimension -> units.add(List.of(List.of(dimension))));
        return units;
    }
}

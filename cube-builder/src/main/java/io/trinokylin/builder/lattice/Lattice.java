package io.trinokylin.builder.lattice;

import static java.util.Locale.ENGLISH;

import io.trinokylin.store.BadInputException;
import io.trinokylin.store.model.Cuboid;
import java.math.BigInteger;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;

/**
 * All that decides a cube's cuboids.
 *
 * @param dimensions in the order that cuboids are sorted by
 * @param explicit cuboids that are built whatever the groups say, each in its own order
 * @param mandatoryOnly whether a group's mandatory dimensions alone make a cuboid
 */
public record Lattice(
        List<String> dimensions,
        List<AggregationGroup> groups,
        List<Cuboid> explicit,
        boolean baseCuboid,
        boolean mandatoryOnly) {
    /**
     * Lists the cuboids, each once.
     *
     * @throws BadInputException if there are more than the limit; the work done is bounded by the limit
     */
    public List<Cuboid> cuboids(int limit) {
        Map<Set<String>, Cuboid> cuboids = new LinkedHashMap<>();
        explicit.forEach(cuboid -> cuboids.putIfAbsent(Set.copyOf(cuboid.dimensions()), cuboid));
        if (baseCuboid) {
            cuboids.putIfAbsent(Set.copyOf(dimensions), Cuboid.of(dimensions));
        }
        for (AggregationGroup group : groups) {
            int skipped = mandatoryOnly && !group.mandatory().isEmpty() ? 0 : 1;
            checkLimit(
                    group.combinations().subtract(BigInteger.valueOf(skipped)).max(BigInteger.valueOf(cuboids.size())),
                    limit);
            group.enumerate().stream()
                    .skip(skipped)
                    .forEach(members -> cuboids.computeIfAbsent(
                            members,
                            _ -> Cuboid.of(dimensions.stream()
                                    .filter(members::contains)
                                    .toList())));
        }
        checkLimit(BigInteger.valueOf(cuboids.size()), limit);
        return List.copyOf(cuboids.values());
    }

    private static void checkLimit(BigInteger count, int limit) {
        if (count.compareTo(BigInteger.valueOf(limit)) > 0) {
            throw new BadInputException(String.format(
                    ENGLISH,
                    "The cube has at least %,d cuboids, and the limit is %,d. Split its dimensions into smaller "
                            + "aggregation_groups, add mandatory, hierarchies, joints or dimension_cap, or raise the setting max_cuboids",
                    count,
                    limit));
        }
    }
}

package io.trinokylin.builder.recommend;

import static com.google.common.collect.ImmutableMap.toImmutableMap;
import static java.util.Comparator.comparingDouble;
import static java.util.Comparator.comparingLong;
import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.toSet;

import com.google.common.collect.ImmutableMap;
import com.google.common.collect.Iterables;
import com.google.common.collect.Maps;
import io.airlift.units.DataSize;
import io.trinokylin.builder.design.Estimates;
import io.trinokylin.store.log.QueryRequirements;
import io.trinokylin.store.model.State;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * Chooses cuboids greedily, by the time that they save for each byte, and then drops those that the others make
 * needless.
 */
final class Selection {
    /** A cuboid is dropped if no query then takes more than this share of its time. */
    private static final double TOLERANCE = 1.1;

    /** A cuboid, with its dimensions in sort order. */
    record Candidate(List<String> order, boolean large, Estimates.Size size) {
        /** A cube has one cuboid of some dimensions, however it is sorted. */
        private static List<Object> identity(List<String> order, boolean large) {
            return List.of(Set.copyOf(order), large);
        }
    }

    private final List<CuboidRequirements> needs;
    private final Map<Candidate, double[]> millis = new LinkedHashMap<>();
    private final List<Candidate> chosen = new ArrayList<>();
    private final double[] onHive;

    /**
     * Makes the choice.
     *
     * @param kept cuboids that exist, and so cost nothing
     * @param spare the dimension of a cuboid for queries that need none
     */
    Selection(List<CuboidRequirements> needs, List<Candidate> kept, String spare, Estimates estimates, long budget) {
        this.needs = needs;
        this.onHive = needs.stream()
                .mapToDouble(need -> need.hiveMillis(estimates.sourceRows()))
                .toArray();
        for (Candidate candidate : Iterables.concat(kept, candidates(spare, estimates))) {
            millis.put(
                    candidate,
                    needs.stream()
                            .mapToDouble(need -> need.large() == candidate.large()
                                    ? need.millis(candidate.order(), candidate.size(), estimates.sourceRows())
                                    : Double.POSITIVE_INFINITY)
                            .toArray());
        }
        chosen.addAll(kept);
        for (long left = budget; ; left -= chosen.getLast().size().bytes()) {
            Optional<Candidate> best = best(left);
            if (best.isEmpty()) {
                break;
            }
            chosen.add(best.get());
        }
        double[] reached = times();
        for (Candidate candidate : List.copyOf(chosen).reversed()) {
            chosen.remove(candidate);
            double[] without = times();
            if (IntStream.range(0, reached.length)
                    .anyMatch(need -> without[need] > Math.min(reached[need] * TOLERANCE, Math.nextDown(onHive[need]))
                            && reached[need] < onHive[need])) {
                chosen.addFirst(candidate);
            }
        }
    }

    /**
     * Each need gives the cuboid of just its dimensions, sorted first by those that it and the workload filter on most.
     */
    private List<Candidate> candidates(String spare, Estimates estimates) {
        Map<String, Long> filtered = new HashMap<>();
        needs.forEach(need -> need.dimensions()
                .forEach((id, role) ->
                        filtered.merge(id, role == QueryRequirements.Usage.OTHER ? 0 : need.count(), Long::sum)));
        Map<Boolean, Set<State>> states = Maps.toMap(
                List.of(false, true),
                large -> Stream.concat(
                                Stream.of(State.ROWS),
                                needs.stream()
                                        .filter(need -> need.large() == large)
                                        .flatMap(need -> need.measures().stream())
                                        .flatMap(measure -> measure.states().stream()))
                        .collect(toSet()));
        Map<List<Object>, Candidate> candidates = new LinkedHashMap<>();
        for (CuboidRequirements need : needs.stream()
                .sorted(comparingLong(CuboidRequirements::count).reversed())
                .toList()) {
            List<String> order = need.dimensions().isEmpty()
                    ? List.of(spare)
                    : need.dimensions().keySet().stream()
                            .sorted(Comparator.<String, QueryRequirements.Usage>comparing(id ->
                                            requireNonNull(need.dimensions().get(id)))
                                    .thenComparingLong(id -> -filtered.getOrDefault(id, 0L))
                                    .thenComparingDouble(estimates::cardinality))
                            .toList();
            candidates.computeIfAbsent(
                    Candidate.identity(order, need.large()),
                    _ -> new Candidate(
                            order, need.large(), estimates.of(order, requireNonNull(states.get(need.large())))));
        }
        return List.copyOf(candidates.values());
    }

    private Optional<Candidate> best(long bytes) {
        double[] current = times();
        Set<List<Object>> taken = chosen.stream()
                .map(one -> Candidate.identity(one.order(), one.large()))
                .collect(toSet());
        Map<Candidate, Double> savings = Maps.transformValues(
                Maps.filterKeys(
                        millis,
                        candidate -> candidate.size().bytes() <= bytes
                                && !taken.contains(Candidate.identity(candidate.order(), candidate.large()))),
                times -> IntStream.range(0, times.length)
                        .mapToDouble(
                                need -> (double) needs.get(need).count() * Math.max(0, current[need] - times[need]))
                        .sum());
        return ImmutableMap.copyOf(savings).entrySet().stream()
                .filter(entry -> entry.getValue() > 0)
                .max(comparingDouble(entry -> entry.getValue()
                        / (double) Math.max(1, entry.getKey().size().bytes())))
                .map(Map.Entry::getKey);
    }

    private double[] times() {
        double[] times = onHive.clone();
        for (Candidate candidate : chosen) {
            double[] own = requireNonNull(millis.get(candidate));
            Arrays.setAll(times, need -> Math.min(times[need], own[need]));
        }
        return times;
    }

    List<Candidate> chosen() {
        return chosen;
    }

    /** Returns the expected speed-up of each need that a chosen cuboid serves. */
    Map<CuboidRequirements, Double> speedUps() {
        double[] times = times();
        return IntStream.range(0, times.length)
                .filter(need -> times[need] < onHive[need])
                .boxed()
                .collect(toImmutableMap(needs::get, need -> onHive[need] / times[need], Math::min));
    }

    /** Says why no chosen cuboid serves a need. */
    String whyNot(CuboidRequirements need) {
        int index = needs.indexOf(need);
        return millis.entrySet().stream()
                .filter(entry -> entry.getValue()[index] < onHive[index])
                .mapToLong(entry -> entry.getKey().size().bytes())
                .min()
                .stream()
                .mapToObj(bytes ->
                        "its cuboid of about %s does not fit in the budget".formatted(DataSize.succinctBytes(bytes)))
                .findFirst()
                .orElse("its cuboid would have nearly as many rows as the source");
    }
}

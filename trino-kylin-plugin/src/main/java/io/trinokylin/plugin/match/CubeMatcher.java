package io.trinokylin.plugin.match;

import com.google.common.collect.Iterables;
import com.google.common.collect.Lists;
import io.trinokylin.plugin.catalog.BuiltSegment;
import io.trinokylin.plugin.query.Aggregation;
import io.trinokylin.plugin.query.NoMatch;
import io.trinokylin.plugin.query.ResultShape;
import io.trinokylin.plugin.read.Rollup;
import io.trinokylin.plugin.source.Partitioning;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;

/** Matches one aggregation with one cube. It is a pure function of the two, and reads neither files nor the store. */
public final class CubeMatcher {
    private static final int MOST_COMBINATIONS = 256;

    /** Turns a match into an answer, or says why it will not do. */
    public interface Acceptor<T> {
        T accept(Match match) throws NoMatch;
    }

    private final CuboidChooser chooser;
    private final ResultShape shape;

    /** For each aggregate, the ways to compute it, the best first. */
    private final List<List<Derivation>> aggregates;

    private CubeMatcher(CuboidChooser chooser, ResultShape shape, List<List<Derivation>> aggregates) {
        this.chooser = chooser;
        this.shape = shape;
        this.aggregates = aggregates;
    }

    /**
     * Returns a matcher, or fails if no cuboid that the cube defines could answer, whatever has been built.
     *
     * @param aggregation over the model's aliases
     * @param approximateDistinct whether a sketch may answer {@code count(DISTINCT)}
     */
    public static CubeMatcher of(
            Routes routes, Partitioning partitioning, Aggregation aggregation, boolean approximateDistinct)
            throws NoMatch {
        ResultShape shape = aggregation.shape();
        MeasureMatcher measures = new MeasureMatcher(routes.cube().states(), routes, approximateDistinct);
        List<List<Derivation>> aggregates = new ArrayList<>();
        for (Aggregation.Aggregate call : shape.kind() == ResultShape.Kind.ROWS
                ? List.of(Aggregation.Aggregate.ROWS)
                : aggregation.aggregates()) {
            aggregates.add(
                    shape.kind() == ResultShape.Kind.TOP
                            ? measures.matchTop(aggregation.keys().getFirst(), call, shape.limit())
                            : measures.match(call));
        }
        return new CubeMatcher(
                CuboidChooser.of(
                        routes,
                        partitioning,
                        shape.kind() == ResultShape.Kind.TOP ? List.of() : aggregation.keys(),
                        aggregates),
                shape,
                aggregates);
    }

    /**
     * Tries the ways to compute the aggregates from some segments, the best first, until one is accepted. Fails with
     * the reason of the best.
     *
     * @param maySkip whether a segment that has no fitting cuboid is skipped. Otherwise it fails the match
     */
    public <T> T match(List<BuiltSegment> segments, boolean maySkip, Acceptor<T> acceptor) throws NoMatch {
        List<Derivation> best = aggregates.stream().map(List::getFirst).toList();
        try {
            return acceptor.accept(match(segments, best, maySkip));
        } catch (NoMatch first) {
            if (aggregates.stream().allMatch(ways -> ways.size() == 1)) {
                throw first;
            }
            // Leaving out the ways that fail by themselves keeps the combinations few.
            List<List<Derivation>> workable = aggregates.stream()
                    .map(ways -> ways.stream()
                            .filter(way -> attempt(segments, List.of(way), maySkip, match -> match)
                                    .isPresent())
                            .toList())
                    .toList();
            for (List<Derivation> ways : combinations(workable)) {
                Optional<T> answer = ways.equals(best) ? Optional.empty() : attempt(segments, ways, maySkip, acceptor);
                if (answer.isPresent()) {
                    return answer.get();
                }
            }
            throw first;
        }
    }

    /**
     * Returns the first ways to take one item of each list. The last items need no stored state, so they always get a
     * turn.
     */
    private static List<List<Derivation>> combinations(List<List<Derivation>> lists) {
        if (lists.stream().anyMatch(List::isEmpty)) {
            return List.of();
        }
        List<List<Derivation>> combinations = List.of(List.of());
        for (List<Derivation> list : lists) {
            combinations = combinations.stream()
                    .flatMap(start -> list.stream()
                            .map(way -> Stream.concat(start.stream(), Stream.of(way))
                                    .toList()))
                    .limit(MOST_COMBINATIONS)
                    .toList();
        }
        return combinations.size() < MOST_COMBINATIONS
                ? combinations
                : Stream.concat(combinations.stream(), Stream.of(Lists.transform(lists, List::getLast)))
                        .toList();
    }

    private <T> Optional<T> attempt(
            List<BuiltSegment> segments, List<Derivation> ways, boolean maySkip, Acceptor<T> acceptor) {
        try {
            return Optional.of(acceptor.accept(match(segments, ways, maySkip)));
        } catch (NoMatch _) {
            return Optional.empty();
        }
    }

    private Match match(List<BuiltSegment> segments, List<Derivation> ways, boolean maySkip) throws NoMatch {
        List<Derivation.Slot> slots = new ArrayList<>();
        List<Rollup.Result> results = new ArrayList<>();
        for (Derivation way : ways) {
            List<Integer> positions = new ArrayList<>();
            for (Derivation.Slot slot : way.slots()) {
                int position =
                        Iterables.indexOf(slots, other -> other.identity().equals(slot.identity()));
                positions.add(position < 0 ? slots.size() : position);
                if (position < 0) {
                    slots.add(slot);
                }
            }
            results.add(new Rollup.Result(way.function(), way.type(), positions, way.fractions()));
        }
        List<Choice> choices = new ArrayList<>();
        Set<BuiltSegment> skipped = new HashSet<>();
        for (BuiltSegment segment : segments) {
            try {
                chooser.choose(segment, slots, ways).ifPresent(choices::add);
            } catch (NoMatch unfit) {
                if (!maySkip) {
                    throw unfit;
                }
                skipped.add(segment);
            }
        }
        return new Match(
                new Rollup(
                        chooser.keyTypes(),
                        slots.stream().map(Derivation.Slot::state).toList(),
                        results,
                        shape),
                choices,
                skipped,
                List.of(),
                List.of());
    }
}

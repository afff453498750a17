package io.trinokylin.plugin.match;

import com.google.common.collect.Streams;
import io.trinokylin.plugin.expr.Expr;
import io.trinokylin.plugin.read.Reading;
import io.trinokylin.plugin.read.Scaling;
import io.trinokylin.store.model.StoredState;
import io.trinokylin.store.segment.Segment;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.stream.Stream;

/** The ways to fill one slot of a roll-up from a cuboid, the best first. */
interface Inputs {
    Inputs NONE = _ -> Optional.empty();

    /** For rows that add nothing. */
    Inputs NOTHING = _ -> Optional.of(List.of());

    /** A {@link Reading.Feed}, in the query's own expressions. */
    record Input(
            StoredState stored,
            boolean complement,
            Optional<Expr> value,
            Optional<Expr> mask,
            Optional<Scaling<Expr>> scaling) {
        static Input of(StoredState stored, Optional<Expr> mask) {
            return new Input(stored, false, Optional.empty(), mask, Optional.empty());
        }

        Stream<Expr> expressions() {
            return Streams.concat(
                    value.stream(), mask.stream(), scaling.stream().flatMap(Scaling::operands));
        }
    }

    /** Returns what to read, or nothing if what is available is not enough. */
    Optional<List<Input>> from(Available available);

    static Inputs of(Input input) {
        return available -> available.columns().test(input.stored().id())
                        && input.expressions().allMatch(available.computable())
                ? Optional.of(List.of(input))
                : Optional.empty();
    }

    default Inputs or(Inputs other) {
        return available -> from(available).or(() -> other.from(available));
    }

    /** Returns these ways, for only the segments of which something is true. */
    default Inputs where(Predicate<Segment> fact) {
        return available -> from(available).filter(_ -> available.facts().test(fact));
    }

    static Inputs any(Stream<Inputs> ways) {
        return ways.reduce(Inputs::or).orElse(NONE);
    }

    static Inputs all(List<Inputs> parts) {
        return available -> {
            List<Input> all = new ArrayList<>();
            for (Inputs part : parts) {
                Optional<List<Input>> found = part.from(available);
                if (found.isEmpty()) {
                    return Optional.empty();
                }
                all.addAll(found.get());
            }
            return Optional.of(all);
        };
    }
}

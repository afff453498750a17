package io.trinokylin.plugin.match;

import io.trinokylin.plugin.expr.Expr;
import io.trinokylin.store.model.StoredState;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.stream.Stream;

/** The ways to fill one slot of a roll-up from a cuboid, the best first. */
interface Inputs {
    Inputs NONE = (_, _) -> Optional.empty();

    /**
     * A stored state or, given a value, that value once for each source row. The expressions are the query's own.
     *
     * @param mask must be true for a row to count
     */
    record Input(StoredState stored, Optional<Expr> value, Optional<Expr> mask) {
        Stream<Expr> expressions() {
            return Stream.concat(value.stream(), mask.stream());
        }
    }

    /**
     * Returns what to read from a cuboid that has some states and can compute some expressions, or nothing if that is
     * not enough.
     */
    Optional<List<Input>> from(Predicate<String> states, Predicate<Expr> computable);

    static Inputs of(Input input) {
        return (states, computable) ->
                states.test(input.stored().id()) && input.expressions().allMatch(computable)
                        ? Optional.of(List.of(input))
                        : Optional.empty();
    }

    default Inputs or(Inputs other) {
        return (states, computable) -> from(states, computable).or(() -> other.from(states, computable));
    }

    static Inputs all(List<Inputs> parts) {
        return (states, computable) -> {
            List<Input> all = new ArrayList<>();
            for (Inputs part : parts) {
                Optional<List<Input>> found = part.from(states, computable);
                if (found.isEmpty()) {
                    return Optional.empty();
                }
                all.addAll(found.get());
            }
            return Optional.of(all);
        };
    }
}

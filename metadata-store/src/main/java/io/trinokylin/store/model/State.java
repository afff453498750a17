package io.trinokylin.store.model;

import static java.util.Locale.ENGLISH;
import static java.util.stream.Collectors.joining;

import io.trinokylin.store.measure.StateKind;
import java.util.List;
import java.util.Optional;

/**
 * A partial aggregate of expressions. Measures that need the same state share it.
 *
 * @param size a HyperLogLog's register bits, or the N of a top-N; otherwise 0
 */
public record State(StateKind kind, List<ModelExpression> arguments, int size) {
    /** The count of rows, which every cube has. */
    public static final State ROWS = new State(StateKind.COUNT, List.of(), 0);

    public String id() {
        return kind.name().toLowerCase(ENGLISH)
                + (size == 0 ? "" : size)
                + arguments.stream().map(argument -> "_" + argument.id()).collect(joining());
    }

    /** Returns the expression whose values the cube's dictionary numbers for this state, if there is one. */
    public Optional<ModelExpression> encoded() {
        return arguments.stream()
                .filter(argument -> kind == StateKind.BITMAP && !StateKind.fitsInBitmap(argument.type()))
                .findFirst();
    }

    /** Returns the column that holds the dictionary's number for a value of an expression. */
    public static StoredColumn codeOf(ModelExpression encoded) {
        return new StoredColumn(encoded.id() + "_code", "bigint");
    }

    public StoredState stored() {
        return new StoredState(
                id(),
                kind,
                encoded()
                        .map(expression -> List.of(codeOf(expression)))
                        .orElseGet(() ->
                                arguments.stream().map(ModelExpression::stored).toList()),
                size);
    }
}

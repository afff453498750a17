package io.trinokylin.store.measure;

import static java.util.Locale.ENGLISH;
import static java.util.stream.Collectors.joining;

import io.trinokylin.store.model.Formula;
import java.util.List;

/** A partial aggregate of expressions. Measures that need the same state share it. */
public record State(StateKind kind, List<Formula> arguments) {
    /** The count of rows, which every cube has. */
    public static final State ROWS = new State(StateKind.COUNT, List.of());

    public String id() {
        return kind.name().toLowerCase(ENGLISH)
                + arguments.stream().map(argument -> "_" + argument.id()).collect(joining());
    }

    public StoredState stored() {
        return new StoredState(
                id(), kind, arguments.stream().map(Formula::stored).toList());
    }
}

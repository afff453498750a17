package io.trinokylin.store.measure;

import static java.util.Locale.ENGLISH;

import com.google.common.base.Enums;
import com.google.common.collect.ImmutableList;
import io.trinokylin.store.model.Formula;
import java.util.List;
import java.util.Optional;

/** The functions that a measure may use. */
public enum MeasureFunction {
    SUM(StateKind.SUM),
    COUNT(StateKind.COUNT),
    MIN(StateKind.MIN),
    MAX(StateKind.MAX),
    AVG(StateKind.SUM, StateKind.COUNT);

    private final ImmutableList<StateKind> kinds;

    MeasureFunction(StateKind... kinds) {
        this.kinds = ImmutableList.copyOf(kinds);
    }

    public static Optional<MeasureFunction> named(String name) {
        return Enums.getIfPresent(MeasureFunction.class, name.toUpperCase(ENGLISH))
                .toJavaUtil();
    }

    /** Returns what must be stored to answer this function, in the order in which its result is computed from them. */
    public List<StateKind> kinds() {
        return kinds;
    }

    List<State> states(List<Formula> arguments) {
        return kinds.stream().map(kind -> new State(kind, arguments)).toList();
    }
}

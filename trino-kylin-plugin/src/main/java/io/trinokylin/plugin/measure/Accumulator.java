package io.trinokylin.plugin.measure;

import io.trino.spi.type.Type;
import io.trinokylin.plugin.vector.Vector;
import java.util.List;

/** Holds one state for each group. In every call, row i of the vectors belongs to group {@code groups[i]}. */
public interface Accumulator {
    /** Returns the types of the columns that hold a state. */
    List<Type> stateTypes();

    /** Makes room for this many groups in all. */
    void grow(int groupCount);

    /** Adds source rows. */
    void add(int[] groups, List<Vector> arguments);

    /** Adds source rows, each as many times as its weight says. Many kinds of state do not care how often. */
    default void add(int[] groups, List<Vector> arguments, long[] weights) {
        add(groups, arguments);
    }

    /** Adds states. */
    void merge(int[] groups, List<Vector> state);

    /** Returns the states of the given groups. */
    List<Vector> state(int[] groups);

    /** Returns the states as a finished cuboid keeps them, which for a top-N is cut short. */
    default List<Vector> stored(int[] groups) {
        return state(groups);
    }

    long retainedBytes();

    /** Returns the capacity to grow an array to. */
    static int capacity(int current, int needed) {
        return needed <= current ? current : Math.max(needed, current + current / 2);
    }
}

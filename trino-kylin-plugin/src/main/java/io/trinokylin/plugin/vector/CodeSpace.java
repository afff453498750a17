package io.trinokylin.plugin.vector;

/** A dictionary, whose codes run from zero up to its cardinality. */
public interface CodeSpace {
    int size();
}

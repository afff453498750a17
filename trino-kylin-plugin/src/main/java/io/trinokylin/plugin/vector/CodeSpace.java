package io.trinokylin.plugin.vector;

/** Something that has given out the numbers from zero up to its size. */
public interface CodeSpace {
    int size();
}

package io.trinokylin.plugin.rollup;

/** Something that has given out the numbers from zero up to its size. */
public interface Numbered {
    int size();
}

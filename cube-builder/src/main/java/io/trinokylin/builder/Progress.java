package io.trinokylin.builder;

/** Hears how long work is going. Calls may come from several threads. */
public interface Progress extends AutoCloseable {
    Progress SILENT = new Progress() {};

    /** Says that a step has begun. */
    default void step(String name) {}

    /** Says how much of the whole is done, from 0 to 1. */
    default void advance(double fraction) {}

    @Override
    default void close() {}
}

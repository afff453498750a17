package io.trinokylin.store.measure;

/** A partial aggregate that can be merged exactly. */
public enum StateKind {
    COUNT,
    SUM,
    MIN,
    MAX;

    /** Returns whether values of the type can be aggregated this way. */
    public boolean accepts(String type) {
        return this != SUM || type.matches("tinyint|smallint|integer|bigint|real|double|decimal.*");
    }
}

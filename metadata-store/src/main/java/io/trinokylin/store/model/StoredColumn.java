package io.trinokylin.store.model;

/** A column of a cuboid file or a lookup snapshot. */
public record StoredColumn(String id, String type) {}

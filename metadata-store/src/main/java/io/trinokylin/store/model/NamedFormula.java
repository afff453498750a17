package io.trinokylin.store.model;

/** A dimension or a computed column. */
public record NamedFormula(String name, Formula formula) {}

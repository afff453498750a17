package io.trinokylin.store.model;

import com.fasterxml.jackson.annotation.JsonProperty;

/** A dimension or a computed column. */
public record NamedExpression(
        String name, @JsonProperty("formula") ModelExpression expression) {}

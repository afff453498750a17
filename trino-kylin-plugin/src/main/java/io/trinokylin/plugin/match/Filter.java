package io.trinokylin.plugin.match;

import io.trino.spi.predicate.Domain;
import io.trinokylin.plugin.expr.Condition;

/**
 * One of a query's conditions, as a cube can apply it.
 *
 * @param modelled the values that the model's own filter leaves the condition's expression
 */
record Filter(Condition condition, Route route, Domain modelled) {}

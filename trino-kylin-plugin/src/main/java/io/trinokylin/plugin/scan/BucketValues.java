package io.trinokylin.plugin.scan;

import io.trino.spi.block.Block;
import io.trinokylin.plugin.expr.Expr;
import java.util.Map;

/**
 * The values that a query's expressions of time have in each bucket. The coordinator computes them, so that workers
 * only look them up.
 *
 * @param relation the columns of this relation come from here
 * @param key the dimension whose values are the buckets
 * @param columns each has a value for every key, and then that for the rows whose time is NULL
 */
public record BucketValues(String relation, Expr.Field key, Block keys, Map<String, Block> columns) {}

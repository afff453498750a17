/** Expressions as the connector holds them: comparable, and able to travel to workers. */
@NullMarked
package io.trinokylin.plugin.expr;

import org.jspecify.annotations.NullMarked;

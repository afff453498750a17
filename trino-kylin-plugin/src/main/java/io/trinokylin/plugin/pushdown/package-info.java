/** Handles Trino's pushdown calls, with one class for each kind of caller. */
@NullMarked
package io.trinokylin.plugin.pushdown;

import org.jspecify.annotations.NullMarked;

/** Decides which cuboids answer a query, or why none does. */
@NullMarked
package io.trinokylin.plugin.match;

import org.jspecify.annotations.NullMarked;

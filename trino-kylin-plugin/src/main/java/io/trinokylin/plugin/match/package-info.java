/** Decides which cuboids answer a query, or why none does. Nothing here reads a file, the source or the store. */
@NullMarked
package io.trinokylin.plugin.match;

import org.jspecify.annotations.NullMarked;

/** Chooses a query's answer among the cubes, by combining matching, freshness and checks of the stored files. */
@NullMarked
package io.trinokylin.plugin.planning;

import org.jspecify.annotations.NullMarked;

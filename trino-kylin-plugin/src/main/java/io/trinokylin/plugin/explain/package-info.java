/** Why a query missed, what to add to the model, and the query log. */
@NullMarked
package io.trinokylin.plugin.explain;

import org.jspecify.annotations.NullMarked;

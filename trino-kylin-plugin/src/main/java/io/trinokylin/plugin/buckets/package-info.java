/** Shows, for each time bucket of a dimension, whether a query treats all its rows alike. */
@NullMarked
package io.trinokylin.plugin.buckets;

import org.jspecify.annotations.NullMarked;

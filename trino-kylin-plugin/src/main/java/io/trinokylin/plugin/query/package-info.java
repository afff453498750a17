/** What a query asks of its tables, as immutable values. */
@NullMarked
package io.trinokylin.plugin.query;

import org.jspecify.annotations.NullMarked;

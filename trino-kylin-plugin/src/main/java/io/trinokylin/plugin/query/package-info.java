/** What pushdown calls have said about a query so far, and the handles that carry it. */
@NullMarked
package io.trinokylin.plugin.query;

import org.jspecify.annotations.NullMarked;

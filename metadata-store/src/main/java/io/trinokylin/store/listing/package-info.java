/** The store's contents as rows, for the command line and for SQL. */
@NullMarked
package io.trinokylin.store.listing;

import org.jspecify.annotations.NullMarked;

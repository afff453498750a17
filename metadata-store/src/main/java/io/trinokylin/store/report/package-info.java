/** The store's contents as rows, for the command line, the console and SQL. */
@NullMarked
package io.trinokylin.store.report;

import org.jspecify.annotations.NullMarked;

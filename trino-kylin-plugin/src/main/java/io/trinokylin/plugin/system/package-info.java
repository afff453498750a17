/** The store from SQL: system tables, and procedures that queue jobs. */
@NullMarked
package io.trinokylin.plugin.system;

import org.jspecify.annotations.NullMarked;

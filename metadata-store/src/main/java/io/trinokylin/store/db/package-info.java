/** The store: one implementation for SQLite and PostgreSQL. */
@NullMarked
package io.trinokylin.store.db;

import org.jspecify.annotations.NullMarked;

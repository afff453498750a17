/** Models and cubes as they are saved: checked against their tables, with every name resolved. */
@NullMarked
package io.trinokylin.store.model;

import org.jspecify.annotations.NullMarked;

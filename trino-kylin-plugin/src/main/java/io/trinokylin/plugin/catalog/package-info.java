/** The coordinator's copy of the store. */
@NullMarked
package io.trinokylin.plugin.catalog;

import org.jspecify.annotations.NullMarked;

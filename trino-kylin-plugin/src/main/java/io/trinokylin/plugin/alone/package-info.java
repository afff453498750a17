/**
 * The plugin without the add-on. A pushdown cannot be taken back, so all that is accepted here also runs on raw rows.
 */
@NullMarked
package io.trinokylin.plugin.alone;

import org.jspecify.annotations.NullMarked;

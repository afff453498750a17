/** Settings that the whole store, a project or a cube can set. */
@NullMarked
package io.trinokylin.builder.settings;

import org.jspecify.annotations.NullMarked;

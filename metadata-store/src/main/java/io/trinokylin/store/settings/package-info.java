/** Settings that the whole store, a project or a cube can set. */
@NullMarked
package io.trinokylin.store.settings;

import org.jspecify.annotations.NullMarked;

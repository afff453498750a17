/** The plugin's entry point. See docs/architecture.md for a map of its packages. */
@NullMarked
package io.trinokylin.plugin;

import org.jspecify.annotations.NullMarked;

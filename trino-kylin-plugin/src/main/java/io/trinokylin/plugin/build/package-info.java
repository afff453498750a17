/** The hidden tables through which a builder's SQL lists sources, and reads and writes cuboids. */
@NullMarked
package io.trinokylin.plugin.build;

import org.jspecify.annotations.NullMarked;

/** The interface to the wrapped connector, and the listing of its files. */
@NullMarked
package io.trinokylin.plugin.source;

import org.jspecify.annotations.NullMarked;

/** How each kind of state is accumulated and merged, and how results follow from states. */
@NullMarked
package io.trinokylin.plugin.measure;

import org.jspecify.annotations.NullMarked;

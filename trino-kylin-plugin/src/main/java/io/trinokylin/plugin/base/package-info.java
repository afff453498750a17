/** Configuration, session properties, error codes and the marker types of handles, which all other packages use. */
@NullMarked
package io.trinokylin.plugin.base;

import org.jspecify.annotations.NullMarked;

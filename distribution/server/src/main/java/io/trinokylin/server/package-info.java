/** The Trino that cube-builder starts. */
@NullMarked
package io.trinokylin.server;

import org.jspecify.annotations.NullMarked;

/** The record of what queries asked of cubes. */
@NullMarked
package io.trinokylin.store.log;

import org.jspecify.annotations.NullMarked;

/** Hive as a source. No other package imports Hive's classes. */
@NullMarked
package io.trinokylin.plugin.hive;

import org.jspecify.annotations.NullMarked;

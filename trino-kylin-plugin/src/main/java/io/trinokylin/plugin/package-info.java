/** The kylin connector: Hive's, wrapped whole. The classes here only route each call to Hive or to a feature's package. */
@NullMarked
package io.trinokylin.plugin;

import org.jspecify.annotations.NullMarked;

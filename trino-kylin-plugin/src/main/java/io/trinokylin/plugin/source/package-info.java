/** What Hive would read now, and whether segments account for all of it. */
@NullMarked
package io.trinokylin.plugin.source;

import org.jspecify.annotations.NullMarked;

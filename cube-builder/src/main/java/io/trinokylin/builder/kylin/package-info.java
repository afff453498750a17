/** Converts Apache Kylin's metadata to model files. */
@NullMarked
package io.trinokylin.builder.kylin;

import org.jspecify.annotations.NullMarked;

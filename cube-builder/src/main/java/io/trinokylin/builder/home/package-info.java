/** The builder's home directory, and the Trino that it runs there. */
@NullMarked
package io.trinokylin.builder.home;

import org.jspecify.annotations.NullMarked;

/** Wraps another connector, and routes each call of Trino's SPI to it or to a feature's package. */
@NullMarked
package io.trinokylin.plugin.connector;

import org.jspecify.annotations.NullMarked;

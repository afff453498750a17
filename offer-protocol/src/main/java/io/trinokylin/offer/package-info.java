/** The protocol between the planner add-on and the plugin. {@link io.trinokylin.offer.Protocol} states the contract. */
@NullMarked
package io.trinokylin.offer;

import org.jspecify.annotations.NullMarked;

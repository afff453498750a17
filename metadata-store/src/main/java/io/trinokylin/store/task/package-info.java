/** How a builder and the coordinator's connector work together on one SQL statement. */
@NullMarked
package io.trinokylin.store.task;

import org.jspecify.annotations.NullMarked;

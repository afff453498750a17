/** Jobs, their steps, and the leases under which builders run them. */
@NullMarked
package io.trinokylin.store.job;

import org.jspecify.annotations.NullMarked;

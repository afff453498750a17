/** Time as segments see it: the partition column's own, with no zone. */
@NullMarked
package io.trinokylin.store.time;

import org.jspecify.annotations.NullMarked;

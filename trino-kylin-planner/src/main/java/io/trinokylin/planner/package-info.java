/** The planner add-on. It knows nothing of cubes: it offers whole aggregations to catalogs that ask for them. */
@NullMarked
package io.trinokylin.planner;

import org.jspecify.annotations.NullMarked;

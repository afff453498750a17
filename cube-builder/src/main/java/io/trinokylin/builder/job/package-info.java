/** Runs jobs: leases, steps, and the SQL that builds segments. */
@NullMarked
package io.trinokylin.builder.job;

import org.jspecify.annotations.NullMarked;

/** What the data says about a model before it is built: profiles, size estimates and checks. */
@NullMarked
package io.trinokylin.builder.design;

import org.jspecify.annotations.NullMarked;

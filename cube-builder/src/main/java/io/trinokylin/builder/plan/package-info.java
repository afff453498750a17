/** Works out what a request needs done, from the segments and the source as they are. Nothing here has side effects. */
@NullMarked
package io.trinokylin.builder.plan;

import org.jspecify.annotations.NullMarked;

/** The web console: a page, and a JSON API over the services that the command line uses. */
@NullMarked
package io.trinokylin.builder.console;

import org.jspecify.annotations.NullMarked;

/** The store as SQL sees it: system tables, the models' views, and procedures that queue jobs. */
@NullMarked
package io.trinokylin.plugin.system;

import org.jspecify.annotations.NullMarked;

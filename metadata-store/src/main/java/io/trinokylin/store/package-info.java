/** What the store's packages share: identifiers, SQL quoting and the error for bad input. */
@NullMarked
package io.trinokylin.store;

import org.jspecify.annotations.NullMarked;

/** The inclusive and the exclusive scan. */
@NullMarked
package io.rankwire.internal.algorithm.scan;

import org.jspecify.annotations.NullMarked;

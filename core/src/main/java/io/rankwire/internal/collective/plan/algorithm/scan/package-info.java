/** The inclusive and the exclusive scan. */
@NullMarked
package io.rankwire.internal.collective.plan.algorithm.scan;

import org.jspecify.annotations.NullMarked;

/**
 * Collectives composed of flat ones: some run within each host or switch, and one runs across them. Uses the other
 * algorithms, which know nothing of this package.
 */
@NullMarked
package io.rankwire.internal.collective.plan.algorithm.hierarchy;

import org.jspecify.annotations.NullMarked;

/** The collectives with a root: bcast, reduce, gather and scatter. */
@NullMarked
package io.rankwire.internal.collective.plan.algorithm.rooted;

import org.jspecify.annotations.NullMarked;

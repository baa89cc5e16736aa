/** The barrier that is no allReduce of nothing. */
@NullMarked
package io.rankwire.internal.collective.plan.algorithm.barrier;

import org.jspecify.annotations.NullMarked;

/** allToAll. */
@NullMarked
package io.rankwire.internal.collective.plan.algorithm.alltoall;

import org.jspecify.annotations.NullMarked;

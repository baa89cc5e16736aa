/** allGather, on its own and as the second half of an allReduce or bcast. */
@NullMarked
package io.rankwire.internal.collective.plan.algorithm.allgather;

import org.jspecify.annotations.NullMarked;

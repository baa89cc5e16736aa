/** allReduce, and the collectives that are made from one: barrier, and reductions that must keep their order. */
@NullMarked
package io.rankwire.internal.collective.plan.algorithm.allreduce;

import org.jspecify.annotations.NullMarked;

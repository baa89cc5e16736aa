/** reduceScatter, on its own and as the first half of an allReduce or reduce. */
@NullMarked
package io.rankwire.internal.collective.plan.algorithm.reducescatter;

import org.jspecify.annotations.NullMarked;

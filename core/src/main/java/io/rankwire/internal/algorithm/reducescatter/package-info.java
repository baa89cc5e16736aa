/** reduceScatter, on its own and as the first half of an allReduce or reduce. */
@NullMarked
package io.rankwire.internal.algorithm.reducescatter;

import org.jspecify.annotations.NullMarked;

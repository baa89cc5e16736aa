/** The barrier that is no allReduce of nothing. */
@NullMarked
package io.rankwire.internal.algorithm.barrier;

import org.jspecify.annotations.NullMarked;

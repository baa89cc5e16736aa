/** allToAll. */
@NullMarked
package io.rankwire.internal.algorithm.alltoall;

import org.jspecify.annotations.NullMarked;

/** The side-by-side comparison with native MPI, behind {@code benchmarks/compare}. */
@NullMarked
package io.rankwire.bench.compare;

import org.jspecify.annotations.NullMarked;

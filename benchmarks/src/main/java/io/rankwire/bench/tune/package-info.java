/** {@code jrun tune}: times the algorithms on this job's ranks. It uses the selector's internals. */
@NullMarked
package io.rankwire.bench.tune;

import org.jspecify.annotations.NullMarked;

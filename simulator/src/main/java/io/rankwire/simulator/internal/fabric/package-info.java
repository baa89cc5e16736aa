/**
 * A deterministic discrete-event model of an InfiniBand fabric, for one thread at a time. It moves no data and knows
 * nothing of verbs. Times are virtual nanoseconds.
 */
@NullMarked
package io.rankwire.simulator.internal.fabric;

import org.jspecify.annotations.NullMarked;

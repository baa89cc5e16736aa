/** Replays the library's own schedules on the fabric model, without data. It may use the fabric package. */
@NullMarked
package io.rankwire.simulator.internal.replay;

import org.jspecify.annotations.NullMarked;

/**
 * The lock, the waiting threads, timers and the background thread. It drives transports and tasks, and knows nothing of
 * what their frames mean. Uses transports.
 *
 * <p>Start at {@link io.rankwire.internal.progress.Engine}. Everything runs under its lock unless it says otherwise.
 */
@NullMarked
package io.rankwire.internal.progress;

import org.jspecify.annotations.NullMarked;

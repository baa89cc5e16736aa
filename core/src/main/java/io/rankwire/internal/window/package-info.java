/**
 * One-sided access to other ranks' memory. Uses the protocols and the reducers.
 *
 * <p>{@link io.rankwire.internal.window.Origin} picks the way: plain memory, the lane's device, or a command to the
 * target's {@link io.rankwire.internal.window.Target}. Everything runs under the engine's lock.
 */
@NullMarked
package io.rankwire.internal.window;

import org.jspecify.annotations.NullMarked;

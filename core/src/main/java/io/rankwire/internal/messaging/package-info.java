/**
 * Tag matching, the eager and rendezvous protocols, credits and the progress engine. Uses transports and memory.
 *
 * <p>Start at {@link io.rankwire.internal.messaging.Engine}. Everything runs under its lock unless it says otherwise,
 * and ranks are those of the job unless they are called members.
 */
@NullMarked
package io.rankwire.internal.messaging;

import org.jspecify.annotations.NullMarked;

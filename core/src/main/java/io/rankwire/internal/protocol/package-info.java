/**
 * Messages between ranks: matching, the eager and rendezvous protocols, credit, and the ends of ranks. Uses progress,
 * transports and memory.
 *
 * <p>The layers above use {@link io.rankwire.internal.protocol.Messenger}. From the bottom, its parts are {@code wire},
 * {@code match} and {@code credit}, {@code eager} and {@code rendezvous}, {@code order}, {@code lifecycle} and {@code
 * inspect}. Each keeps its own state for a peer. Everything runs under the engine's lock unless it says otherwise, and ranks
 * are those of the job unless they are called members.
 */
@NullMarked
package io.rankwire.internal.protocol;

import org.jspecify.annotations.NullMarked;

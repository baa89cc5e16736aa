/**
 * Finds out when the ranks of a communicator make different calls, and tells them all. Uses {@code plan.schedule} and
 * the protocols, and sees the executor only through its own interfaces. Everything runs under the engine's lock.
 */
@NullMarked
package io.rankwire.internal.collective.check;

import org.jspecify.annotations.NullMarked;

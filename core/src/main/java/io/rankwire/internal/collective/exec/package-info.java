/**
 * The one executor: numbers a communicator's calls, looks up their plans, runs the steps, and fails the calls on all ranks
 * alike. Uses the rest of {@code collective}, the protocols and the kernels. Everything runs under the engine's lock.
 */
@NullMarked
package io.rankwire.internal.collective.exec;

import org.jspecify.annotations.NullMarked;

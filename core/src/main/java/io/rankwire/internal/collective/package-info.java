/**
 * Runs collective calls: looks up a plan, executes its schedule or takes the direct path, and checks that all members
 * made the same call. Uses messaging, the selector and the kernels. Everything runs under the engine's lock.
 */
@NullMarked
package io.rankwire.internal.collective;

import org.jspecify.annotations.NullMarked;

/**
 * Verbs on the fabric model, with real data. It may use the verbs, transport and fabric packages. All of one
 * {@link io.rankwire.simulator.internal.sim.Subnet} is guarded by that object's monitor.
 */
@NullMarked
package io.rankwire.simulator.internal.sim;

import org.jspecify.annotations.NullMarked;

/**
 * Verbs on the fabric model, with real data. It may use the verbs, transport and fabric packages. All of one
 * {@link io.rankwire.rdma.internal.sim.Subnet} is guarded by that object's monitor.
 */
@NullMarked
package io.rankwire.rdma.internal.sim;

import org.jspecify.annotations.NullMarked;

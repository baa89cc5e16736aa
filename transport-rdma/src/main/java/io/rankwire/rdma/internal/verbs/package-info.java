/**
 * The part of InfiniBand's verbs that the transport needs, which libibverbs and the simulated fabric both provide. It uses
 * nothing else. One thread at a time may use a device and all that it made, and closes those before the device.
 */
@NullMarked
package io.rankwire.rdma.internal.verbs;

import org.jspecify.annotations.NullMarked;

/** The RDMA transport, written against the verbs package alone, so that it is the same on devices and in simulation. */
@NullMarked
package io.rankwire.rdma.internal.transport;

import org.jspecify.annotations.NullMarked;

package io.rankwire.transport.aeron;

import org.jspecify.annotations.Nullable;

/** What the driver's next pass may do, and what its sockets have seen. Each socket call that is left out saves latency. */
final class Pass {
    long nowNs;
    boolean readsData = true;
    boolean readsControl = true;

    /** Counts the datagrams with data, in and out. Heartbeats are no work, or an idle rank would never sleep. */
    int datagrams;

    /** The datagram that is sent back, until the paths have been tried. */
    byte @Nullable [] echo;
}

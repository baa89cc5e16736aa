package io.rankwire.internal.protocol.lifecycle;

import io.rankwire.internal.protocol.order.Peer;
import io.rankwire.internal.protocol.wire.Connection;

/** What is known of one peer's leaving. */
final class Presence {
    final Peer peer;
    final Connection connection;

    /** On how many lanes it has said goodbye. */
    int goodbyes;

    /** Whether it has said, or the launcher has, that it closes its job. */
    boolean closing;

    /** Whether a lane to it has broken before that. */
    boolean broken;

    /** Whether this rank, which is closing, waits for its promise to keep off this rank's memory. */
    boolean farewellDue;

    /** Whether it is closing and waits for that promise from this rank. */
    boolean farewellOwed;

    Presence(Peer peer) {
        this.peer = peer;
        this.connection = peer.connection;
    }
}

package io.rankwire.internal.protocol.order;

import io.rankwire.internal.memory.Region;
import io.rankwire.internal.progress.Failure;
import io.rankwire.internal.protocol.wire.Connection;
import java.util.ArrayList;
import java.util.List;

/** Both directions of the traffic with one rank. */
public final class Peer {
    public final Connection connection;
    public final Outbound outbound;
    public final Inbound inbound;

    public Peer(Connection connection, Outbound outbound, Inbound inbound) {
        this.connection = connection;
        this.outbound = outbound;
        this.inbound = inbound;
    }

    /** Fails the transfers in a rendezvous, once the peer can no longer reach their memory. */
    public void abandonAll(Failure cause) {
        outbound.abandonAll(cause);
        inbound.rendezvous.abandonAll(cause);
    }

    /** The memory of this rank's that the peer may reach. */
    public List<Region> exposedMemory() {
        List<Region> all = new ArrayList<>(outbound.rendezvous.exposedMemory());
        all.addAll(inbound.rendezvous.exposedMemory());
        return all;
    }
}

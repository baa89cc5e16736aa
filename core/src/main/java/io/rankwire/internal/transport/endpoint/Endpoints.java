package io.rankwire.internal.transport.endpoint;

import io.rankwire.internal.transport.CommonMemory;
import io.rankwire.internal.transport.Network;
import io.rankwire.internal.transport.Route;
import io.rankwire.internal.transport.Sibling;
import io.rankwire.internal.transport.threads.LoopbackTransport;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The one table of a process's endpoints. The lanes to each are looked up on first use. For one thread at a time. */
public final class Endpoints extends PeerTable<Endpoint> {
    private final int self;
    private final Network network;
    private final Poller poller;
    private final @Nullable Sibling sibling;

    public Endpoints(int self, Network network) {
        this.self = self;
        this.network = network;
        this.poller = new Poller(network.transports());
        CommonMemory memory = network.commonMemory().orElse(null);
        this.sibling = memory == null ? null : memory.sibling(memory.indexOf(self));
    }

    /** This process's own id. */
    public int self() {
        return self;
    }

    public Poller poller() {
        return poller;
    }

    /** Shuts all peers and devices out of this process's memory. Allocates nothing. */
    public void disconnectAll() {
        if (sibling != null) sibling.shutOutAll(); // A group step's members need no endpoint.
        for (int i = 0; i < all().size(); i++) poller.disconnect(all().get(i).id);
    }

    @Override
    protected Endpoint create(int id) {
        if (id != self) return new Endpoint(id, network.routesTo(id));
        var loopback = new LoopbackTransport(self);
        poller.add(loopback);
        return new Endpoint(
                self,
                List.of(new Route("self", loopback, 0, loopback.reach(self).getFirst())));
    }
}

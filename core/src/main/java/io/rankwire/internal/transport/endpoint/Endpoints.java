package io.rankwire.internal.transport.endpoint;

import io.rankwire.internal.transport.Network;
import io.rankwire.internal.transport.Route;
import io.rankwire.internal.transport.threads.LoopbackTransport;
import java.util.List;

/** The one table of a process's endpoints. The lanes to each are looked up on first use. For one thread at a time. */
public final class Endpoints extends PeerTable<Endpoint> {
    private final int self;
    private final Network network;
    private final Poller poller;

    public Endpoints(int self, Network network) {
        this.self = self;
        this.network = network;
        this.poller = new Poller(network.transports());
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

package io.rankwire.internal.protocol;

import io.rankwire.internal.memory.BufferPool;
import io.rankwire.internal.progress.Agenda;
import io.rankwire.internal.progress.Waiters;
import io.rankwire.internal.protocol.credit.Allowance;
import io.rankwire.internal.protocol.credit.CreditPool;
import io.rankwire.internal.protocol.credit.Limits;
import io.rankwire.internal.protocol.eager.EagerReceiver;
import io.rankwire.internal.protocol.eager.EagerSender;
import io.rankwire.internal.protocol.lifecycle.ContextLifecycle;
import io.rankwire.internal.protocol.match.Contexts;
import io.rankwire.internal.protocol.match.Matcher;
import io.rankwire.internal.protocol.order.Inbound;
import io.rankwire.internal.protocol.order.Offers;
import io.rankwire.internal.protocol.order.Outbound;
import io.rankwire.internal.protocol.order.Peer;
import io.rankwire.internal.protocol.rendezvous.RendezvousReceiver;
import io.rankwire.internal.protocol.rendezvous.RendezvousSender;
import io.rankwire.internal.protocol.wire.Connection;
import io.rankwire.internal.protocol.wire.Connections;
import io.rankwire.internal.transport.endpoint.Endpoints;
import io.rankwire.internal.transport.endpoint.PeerTable;
import io.rankwire.internal.transport.endpoint.Poller;

/** Puts each protocol's part for a peer together, on first contact. */
final class Peers extends PeerTable<Peer> {
    private final Connections connections;
    private final Poller poller;
    private final Agenda agenda;
    private final Waiters waiters;
    private final Limits limits;
    private final BufferPool pool;
    private final EagerSender eager;

    final Matcher matcher;
    final Contexts contexts = new Contexts();
    final CreditPool credit;
    final Offers offers;
    final ContextLifecycle lifecycle;

    Peers(Endpoints endpoints, Agenda agenda, Waiters waiters, Limits limits, BufferPool pool) {
        this.poller = endpoints.poller();
        this.agenda = agenda;
        this.waiters = waiters;
        this.limits = limits;
        this.pool = pool;
        connections = new Connections(endpoints, agenda, pool);
        eager = new EagerSender(agenda, pool);
        matcher = new Matcher(agenda);
        credit = new CreditPool(connections, limits);
        offers = new Offers(matcher, contexts, agenda);
        lifecycle = new ContextLifecycle(contexts, matcher, offers, this, agenda);
    }

    @Override
    protected Peer create(int rank) {
        Connection connection = connections.get(rank);
        connection.departure = lifecycle.departureOf(rank);
        var sender = new RendezvousSender(connection, agenda, waiters, poller);
        var outbound = new Outbound(connection, new Allowance(connection, limits), eager, sender, agenda, poller);
        var inbound = new Inbound(
                new EagerReceiver(connection, credit.accountOf(rank), matcher, contexts, agenda, waiters, pool),
                new RendezvousReceiver(connection, sender, agenda, waiters, poller, limits.oversubscribed()),
                matcher,
                contexts,
                offers,
                agenda);
        return new Peer(connection, outbound, inbound);
    }
}

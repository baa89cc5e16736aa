package io.rankwire.internal.protocol.lifecycle;

import io.rankwire.internal.memory.Region;
import io.rankwire.internal.progress.Agenda;
import io.rankwire.internal.progress.Engine;
import io.rankwire.internal.progress.Failure;
import io.rankwire.internal.progress.Operation;
import io.rankwire.internal.progress.Task;
import io.rankwire.internal.protocol.order.Peer;
import io.rankwire.internal.protocol.wire.Connection;
import io.rankwire.internal.protocol.wire.Wire;
import io.rankwire.internal.transport.endpoint.Endpoints;
import io.rankwire.internal.transport.endpoint.Rail;
import io.rankwire.spi.RemoteMemory;
import java.util.BitSet;
import java.util.List;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import org.jspecify.annotations.Nullable;

/**
 * Ends a rank's part in the job without waiting for any peer's program: cancels what is unfinished, says goodbye behind
 * the data of finished sends, and waits a bounded time for that to leave.
 */
public final class Shutdown {
    /** Memory that a peer which never answered may still write to. */
    private static final Queue<Region> NEVER_FREED = new ConcurrentLinkedQueue<>();

    /**
     * The outcome of a close.
     *
     * @param note for the peers' {@link Departures#onClosed}
     * @param decisions likewise
     * @param loss which finished sends were dropped, or null
     */
    @SuppressWarnings("ArrayRecordComponent")
    public record Outcome(
            byte[] note, byte[] decisions, @Nullable String loss) {
        public static final Outcome ABRUPT = new Outcome(new byte[0], new byte[0], null);
    }

    private final Engine engine;
    private final Agenda agenda;
    private final Endpoints endpoints;
    private final Departures departures;
    private final ContextLifecycle contexts;

    public Shutdown(Engine engine, Endpoints endpoints, Departures departures, ContextLifecycle contexts) {
        this.engine = engine;
        this.agenda = engine.agenda();
        this.endpoints = endpoints;
        this.departures = departures;
        this.contexts = contexts;
    }

    /** For a JVM that exits with the job open: waits for finished sends to leave, and returns which did not, or null. */
    public @Nullable String flush(long timeoutNs) {
        var delivery = new Delivery(departures.inContact(), endpoints, agenda);
        await(delivery, timeoutNs);
        return agenda.isClosing() ? null : delivery.loss(timeoutNs);
    }

    /** Closes the transports too. */
    public Outcome run(long timeoutNs) {
        engine.beginClosing();
        List<Presence> peers = departures.inContact();
        var delivery = new Delivery(peers, endpoints, agenda);
        contexts.onJobClosing();
        for (Presence peer : peers) sayGoodbye(peer);
        await(new Parting(peers, delivery), timeoutNs);

        var told = new BitSet();
        for (Presence peer : peers) {
            Connection to = peer.connection;
            told.set(to.rank, to.departure == null && openRails(to) > 0 && !to.hasWork());
        }
        engine.closeTransports();
        for (Presence peer : peers) {
            if (peer.farewellDue) NEVER_FREED.addAll(peer.peer.exposedMemory());
            peer.peer.abandonAll(Failure.JOB_CLOSED);
        }
        while (agenda.advanceTasks() > 0) {} // Collectives end when their transfers have.
        return new Outcome(
                new ClosingNote(told, departures.givenUp).encode(),
                departures.decisionsOf(endpoints.self()),
                delivery.loss(timeoutNs));
    }

    private <T extends Operation & Task> void await(T step, long timeoutNs) {
        agenda.keepPolling(step);
        engine.await(step, timeoutNs, false);
        agenda.stopPolling(step);
    }

    private void sayGoodbye(Presence presence) {
        Peer peer = presence.peer;
        Connection to = peer.connection;
        RemoteMemory memory = peer.exposedMemory().isEmpty() ? null : to.main.remoteMemory();
        presence.farewellDue = memory != null && memory.mover() == RemoteMemory.Mover.PROCESSOR;
        peer.outbound.stop(Failure.JOB_CLOSED);
        peer.inbound.stop(Failure.JOB_CLOSED);
        if (to.rank == endpoints.self()) return;
        int lanes = openRails(to);
        for (Rail rail : to.rails) {
            if (rail.isOpen()) to.control(rail, Wire.GOODBYE, lanes, presence.farewellDue ? 1 : 0, 0);
        }
    }

    private static int openRails(Connection connection) {
        int open = 0;
        for (Rail rail : connection.rails) open += rail.isOpen() ? 1 : 0;
        return open;
    }

    /** Is done once the goodbyes have left, and the farewells have come. */
    private final class Parting extends Operation implements Task {
        private final List<Presence> peers;
        private final Delivery delivery;

        Parting(List<Presence> peers, Delivery delivery) {
            this.peers = peers;
            this.delivery = delivery;
        }

        @Override
        public int advance() {
            delivery.advance();
            for (Presence peer : peers) {
                if (peer.farewellDue || (peer.connection.departure == null && peer.connection.hasWork())) return 0;
            }
            if (isDone() || !delivery.isDone() || !endpoints.poller().drained()) return 0;
            agenda.finish(this);
            return 1;
        }

        @Override
        public long arm() {
            return Delivery.RECHECK_NS;
        }

        @Override
        public String describe() {
            return "close, handing over its last messages";
        }
    }
}

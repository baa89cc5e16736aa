package io.rankwire.internal.messaging;

import io.rankwire.internal.memory.Region;
import io.rankwire.spi.RemoteMemory;
import java.util.BitSet;
import java.util.List;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;

/**
 * Closes an engine without waiting for any peer's program: cancels what is unfinished, says goodbye behind the data of
 * finished sends, and waits a bounded time for that to leave.
 */
final class Shutdown extends Operation implements Task {
    /** Memory that a peer which never answered may still write to. */
    private static final Queue<Region> NEVER_FREED = new ConcurrentLinkedQueue<>();

    private final Engine engine;
    private final List<Peer> peers;
    final Delivery delivery;

    Shutdown(Engine engine) {
        this.engine = engine;
        this.peers = engine.peersInContact();
        this.delivery = new Delivery(engine);
    }

    /** Returns the {@link ClosingNote}. */
    byte[] run(long timeoutNs) {
        for (Context context : engine.contexts.all()) {
            if (context.listener != null) context.listener.onJobClosing();
        }
        for (Receive receive : engine.inbound.unmatched()) engine.inbound.withdraw(receive, Failure.JOB_CLOSED);
        for (Transfer transfer : engine.rendezvous.transfers()) {
            Peer peer = engine.peer(transfer.peer);
            RemoteMemory memory = transfer.exposed ? peer.main.remoteMemory() : null;
            peer.farewellDue |= memory != null && memory.mover() == RemoteMemory.Mover.PROCESSOR;
        }
        for (Peer peer : peers) sayGoodbye(peer);
        engine.keepPolling(this);
        engine.await(this, timeoutNs, false);
        engine.stopPolling(this);

        var told = new BitSet();
        for (Peer peer : peers) told.set(peer.rank, peer.departure == null && openRails(peer) > 0 && peer.isFlushed());
        engine.closeTransports();
        for (Transfer transfer : engine.rendezvous.transfers()) {
            Peer peer = engine.peer(transfer.peer);
            if (transfer.exposed && peer.farewellDue) NEVER_FREED.add(transfer.region);
            engine.rendezvous.abandon(peer, transfer, Failure.JOB_CLOSED);
        }
        return new ClosingNote(told, engine.departures.givenUp).encode();
    }

    private void sayGoodbye(Peer peer) {
        engine.outbound.dropBacklog(peer, Failure.JOB_CLOSED);
        engine.rendezvous.halt(peer);
        engine.inbound.dropUnfinished(peer, Failure.JOB_CLOSED);
        if (peer.rank == engine.rank()) return;
        int lanes = openRails(peer);
        for (Rail rail : peer.rails) {
            if (rail.isOpen()) engine.outbound.control(peer, rail, Wire.GOODBYE, lanes, peer.farewellDue ? 1 : 0, 0);
        }
    }

    private static int openRails(Peer peer) {
        int open = 0;
        for (Rail rail : peer.rails) open += rail.isOpen() ? 1 : 0;
        return open;
    }

    @Override
    public int advance() {
        delivery.advance();
        for (Peer peer : peers) {
            if (peer.farewellDue || (peer.departure == null && !peer.isFlushed())) return 0;
        }
        if (isDone() || !engine.transportsDrained()) return 0;
        engine.finish(this);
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

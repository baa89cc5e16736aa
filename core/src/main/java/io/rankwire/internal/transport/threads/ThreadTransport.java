package io.rankwire.internal.transport.threads;

import io.rankwire.internal.transport.CommonMemory;
import io.rankwire.internal.transport.HeapCopy;
import io.rankwire.internal.transport.Sibling;
import io.rankwire.internal.transport.Staging;
import io.rankwire.spi.Buffer;
import io.rankwire.spi.FrameSink;
import io.rankwire.spi.Lane;
import io.rankwire.spi.LaneCost;
import io.rankwire.spi.RemoteMemory;
import io.rankwire.spi.Transport;
import io.rankwire.spi.TransportContext;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/** One rank's end of a {@link ThreadFabric}. */
final class ThreadTransport implements Transport, CommonMemory {
    private static final List<LaneCost> COST = List.of(new LaneCost(250, 60, 8, ""));

    private final ThreadFabric fabric;
    private final int rank;
    private final Runnable wake;
    private final Inbox inbox;
    private final boolean[] disconnected;
    private final List<ThreadLane> lanes = new ArrayList<>();
    private final Sibling sibling;
    private volatile boolean asleep;

    ThreadTransport(ThreadFabric fabric, TransportContext context) {
        this.fabric = fabric;
        this.rank = context.rank();
        this.wake = context::wake;
        this.inbox = fabric.inbox(rank);
        this.sibling = new Sibling(fabric.size());
        this.disconnected = new boolean[fabric.size()];
    }

    @Override
    public byte[] address() {
        return new byte[1];
    }

    @Override
    public void meet(List<byte[]> addresses) {}

    @Override
    public List<LaneCost> reach(int peer) {
        return COST;
    }

    @Override
    public Lane open(int peer, int rail) {
        var lane = new ThreadLane(fabric.member(peer));
        lanes.add(lane);
        return lane;
    }

    @Override
    public int poll(FrameSink sink) {
        return inbox.drain(sink, disconnected);
    }

    @Override
    public long arm() {
        asleep = true;
        boolean work = !inbox.isEmpty();
        for (int i = 0; i < lanes.size(); i++) work |= lanes.get(i).regainedRoom();
        return work ? 0 : UNTIL_WOKEN;
    }

    @Override
    public void disarm() {
        asleep = false;
    }

    @Override
    public void disconnect(int peer) {
        disconnected[peer] = true;
        sibling.shutOut(peer);
    }

    @Override
    public void close() {
        sibling.shutOutAll();
    }

    @Override
    public int ranks() {
        return fabric.size();
    }

    @Override
    public int indexOf(int rank) {
        return rank;
    }

    @Override
    public long segment(int index) {
        return fabric.segment(index);
    }

    @Override
    public Staging staging() {
        return fabric.staging;
    }

    @Override
    public int controlBlocks() {
        return fabric.controlBlocks();
    }

    @Override
    public Sibling sibling(int index) {
        return fabric.member(index).sibling;
    }

    @Override
    public void wake(int index) {
        fabric.member(index).wakeIfAsleep();
    }

    private void wakeIfAsleep() {
        if (asleep) {
            asleep = false; // A benign race: at worst two senders both wake it.
            wake.run();
        }
    }

    private final class ThreadLane implements Lane {
        private final ThreadTransport peer;
        private boolean full;

        ThreadLane(ThreadTransport peer) {
            this.peer = peer;
        }

        @Override
        public int send(long word0, long word1, long word2, Buffer payload, long offset, int bytes) {
            int taken = peer.inbox.offer(rank, word0, word1, word2, payload, offset, bytes);
            full = taken == FULL;
            if (!full) peer.wakeIfAsleep();
            return taken;
        }

        @Override
        public boolean takesArrays() {
            return true;
        }

        @Override
        public Optional<RemoteMemory> remoteMemory() {
            return Optional.of(new HeapCopy(sibling, rank, peer.sibling));
        }

        boolean regainedRoom() {
            if (!full || disconnected[peer.rank]) return false;
            full = !peer.inbox.hasRoomOrElse(wake);
            if (full) peer.wake.run(); // It may be away computing, with its background thread dozing.
            return !full;
        }
    }
}

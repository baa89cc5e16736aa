package io.rankwire.simulator.internal.fabric;

import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.List;

/**
 * One direction of a cable, with cut-through switching and credit flow control: a packet leaves only if the buffer at
 * the far end has room, and holds that room until it moves on. So congestion spreads backwards, and nothing is dropped.
 *
 * <p>Each virtual lane has a buffer for each number of hops that a packet has made. A packet then only ever waits for
 * a buffer of a higher number, and no routing can deadlock.
 */
@SuppressWarnings("NullAway.Init") // The cable's two links are made together, and then told of each other.
public final class Link extends Clock.Event {
    /** Besides what is in flight on the cable. */
    private static final double BUFFER_BYTES = 64 << 10;

    public final Node from;
    public final Node to;
    final double bytesPerNs;
    final double latencyNs;
    Link back;
    boolean down;

    private final Clock clock;
    private final List<Lane> lanes = new ArrayList<>(1);
    private int turn;
    private int waiting;
    private double waitingBytes;
    private double freeNs;
    private boolean scheduled;
    private double carriedBytes;

    final class Lane {
        private final int number;
        private final ArrayDeque<Packet> queue = new ArrayDeque<>(2);
        private int heldPackets;
        private double heldBytes;

        private Lane(int number) {
            this.number = number;
        }

        /** Two trains always fit, however long, or a stream of them would stall at each switch. */
        private boolean maySend() {
            return !queue.isEmpty() && (heldPackets < 2 || heldBytes < BUFFER_BYTES + 2 * latencyNs * bytesPerNs);
        }

        void release(double bytes) {
            heldPackets--;
            heldBytes -= bytes;
            if (!queue.isEmpty()) pump();
        }
    }

    Link(Clock clock, Node from, Node to, double bytesPerNs, double latencyNs) {
        this.clock = clock;
        this.from = from;
        this.to = to;
        this.bytesPerNs = bytesPerNs;
        this.latencyNs = latencyNs;
    }

    public double carriedBytes() {
        return carriedBytes;
    }

    /** The share of a time for which it was sending. */
    public double load(double elapsedNs) {
        return elapsedNs == 0 ? 0 : Math.min(1, carriedBytes / bytesPerNs / elapsedNs);
    }

    public boolean isDown() {
        return down;
    }

    @Override
    public String toString() {
        return from.name + " -> " + to.name;
    }

    /** How long a new packet would wait, if the far end took all. */
    double backlogNs() {
        return Math.max(0, freeNs - clock.nowNs()) + waitingBytes / bytesPerNs;
    }

    void enqueue(Packet packet) {
        lane(packet.hops << 4 | packet.virtualLane).queue.add(packet);
        waiting++;
        waitingBytes += packet.bytes;
        pump();
    }

    /** Sends what waits here to be routed again. A packet that has begun to leave still arrives. */
    void fail() {
        down = true;
        waiting = 0;
        waitingBytes = 0;
        for (Lane lane : lanes) {
            while (!lane.queue.isEmpty()) clock.at(clock.nowNs(), lane.queue.remove());
        }
    }

    @Override
    protected void happen() {
        scheduled = false;
        pump();
    }

    private Lane lane(int number) {
        for (int i = 0; i < lanes.size(); i++) {
            if (lanes.get(i).number == number) return lanes.get(i);
        }
        lanes.add(new Lane(number));
        return lanes.getLast();
    }

    private void pump() {
        if (scheduled || waiting == 0) return;
        if (freeNs <= clock.nowNs() && !startNext()) return;
        if (waiting > 0 && !scheduled) {
            scheduled = true;
            clock.at(freeNs, this);
        }
    }

    /** The lanes take turns. */
    private boolean startNext() {
        for (int tried = 0; tried < lanes.size(); tried++) {
            if (++turn >= lanes.size()) turn = 0;
            if (lanes.get(turn).maySend()) {
                start(lanes.get(turn));
                return true;
            }
        }
        return false;
    }

    private void start(Lane lane) {
        Packet packet = lane.queue.remove();
        waiting--;
        waitingBytes -= packet.bytes;
        carriedBytes += packet.bytes;
        freeNs = Math.max(clock.nowNs() + packet.bytes / bytesPerNs, packet.tailNs);
        packet.tailNs = freeNs + latencyNs;
        packet.at = to;
        boolean last = to.equals(packet.goal);
        clock.at(last ? packet.tailNs : clock.nowNs() + latencyNs, packet);
        if (packet.hops++ == 0 && --packet.message.packetsToLeave == 0) packet.message.leaving(freeNs);
        packet.releaseCredits();
        if (last) return;
        packet.holding = lane;
        lane.heldPackets++;
        lane.heldBytes += packet.bytes;
    }
}

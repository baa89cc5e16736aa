package io.rankwire.simulator.internal.fabric;

import org.jspecify.annotations.Nullable;

/** A train of packets of one message that travels as one. It happens where its head reaches a switch, or its tail its goal. */
final class Packet extends Clock.Event {
    final Fabric fabric;
    final Message message;
    final Node goal;
    final double bytes;
    final int virtualLane;
    Node at;
    int hops;
    boolean detoured;

    /** When its last byte reaches {@link #at}. */
    double tailNs;

    /** The lane whose credits it holds. */
    Link.@Nullable Lane holding;

    Packet(Fabric fabric, Message message, Node from, Node goal, double bytes, int virtualLane) {
        this.fabric = fabric;
        this.message = message;
        this.at = from;
        this.goal = goal;
        this.bytes = bytes;
        this.virtualLane = virtualLane;
    }

    @Override
    protected void happen() {
        fabric.forward(this);
    }

    void releaseCredits() {
        Link.Lane lane = holding;
        holding = null;
        if (lane != null) lane.release(bytes);
    }
}

package io.rankwire.simulator.internal.fabric;

/** Bytes on their way from one port to another. */
public abstract class Message {
    int packetsToLeave;
    int packetsToArrive;
    boolean dropped;

    /** Its last packet has begun to leave the first node, and will have at {@code goneNs}. */
    protected void leaving(double goneNs) {}

    protected abstract void arrived();

    /** No route is left. */
    protected abstract void lost();
}

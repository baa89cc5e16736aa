package io.rankwire.rdma.internal.transport;

import io.rankwire.rdma.internal.verbs.ProtectionDomain;
import java.util.ArrayList;
import java.util.List;

/**
 * A port's shared receive queue, and the credits that stand for its buffers. It grows as connections are made, so every
 * message that a peer has credit for finds a buffer, and memory follows the peers in use.
 */
final class Receives implements AutoCloseable {
    private final ProtectionDomain domain;
    private final ProtectionDomain.SharedReceiveQueue queue;
    private final int leastCredits;
    private final List<Slab> slabs = new ArrayList<>();
    // By buffer.
    private final long[] addresses;
    private final int[] keys;

    private int buffers;
    /** The buffers that messages may take at any time. */
    private int promised;

    private int extraCredits;

    Receives(ProtectionDomain domain, Budget budget) {
        this.domain = domain;
        leastCredits = budget.leastCredits();
        extraCredits = budget.extraCredits();
        addresses = new long[budget.receives()];
        keys = new int[budget.receives()];
        queue = domain.createReceiveQueue(budget.receives());
    }

    ProtectionDomain.SharedReceiveQueue queue() {
        return queue;
    }

    /** Posts buffers, if need be, for this many more messages. Changes nothing if they cannot be registered. */
    void promise(int messages) {
        int missing = promised + messages - buffers;
        if (missing > 0) grow(missing);
        promised += messages;
    }

    /** Returns a new connection's credits. */
    int grant() {
        int extra = Math.min(extraCredits, Connection.MAX_CREDITS - leastCredits);
        promise(leastCredits + extra + Budget.UNCREDITED_RECEIVES);
        extraCredits -= extra;
        return leastCredits + extra;
    }

    /** Takes back the credits of a connection that has ended. Their buffers stay for the next. */
    void revoke(int credits) {
        promised -= credits + Budget.UNCREDITED_RECEIVES;
        extraCredits += credits - leastCredits;
    }

    long address(int buffer) {
        return addresses[buffer];
    }

    void post(int buffer) {
        queue.post(Port.id(Port.RECEIVE, buffer), addresses[buffer], Buffers.STRIDE, keys[buffer]);
    }

    @Override
    public void close() {
        queue.close();
        slabs.forEach(Slab::close);
    }

    private void grow(int more) {
        var slab = new Slab(domain, more);
        slabs.add(slab);
        for (int i = 0; i < more; i++, buffers++) {
            addresses[buffers] = slab.address(i);
            keys[buffers] = slab.key;
            post(buffers);
        }
    }
}

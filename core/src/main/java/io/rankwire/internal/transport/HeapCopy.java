package io.rankwire.internal.transport;

import io.rankwire.internal.memory.Allocator;
import io.rankwire.internal.memory.Region;
import io.rankwire.internal.memory.Regions;
import io.rankwire.spi.Buffer;
import io.rankwire.spi.RemoteMemory;

/** Copies straight between the memory of two ranks of one JVM. A remote address counts from {@link Regions#origin}. */
public final class HeapCopy implements RemoteMemory {
    /** One call copies no more than this, so that other traffic and the collector get their turn. */
    private static final long PIECE_BYTES = 1 << 20;

    private final Sibling own;
    private final int self;
    private final Sibling peer;

    public HeapCopy(Sibling own, int self, Sibling peer) {
        this.own = own;
        this.self = self;
        this.peer = peer;
    }

    @Override
    public Mover mover() {
        return Mover.PROCESSOR;
    }

    /** A shorter send must be able to finish before its receive is posted, as between processes. */
    @Override
    public long worthwhileBytes() {
        return Allocator.LONG_BYTES;
    }

    @Override
    public long expose(Buffer buffer, long offset, long bytes) {
        return own.expose((Region) buffer);
    }

    @Override
    public void deregister(long key) {
        own.deregister((int) key);
    }

    @Override
    public long write(Buffer local, long offset, long bytes, long remoteAddress, long key, Completion completion) {
        return copy((Region) local, offset, bytes, remoteAddress, (int) key, true, completion);
    }

    @Override
    public long read(Buffer local, long offset, long bytes, long remoteAddress, long key, Completion completion) {
        return copy((Region) local, offset, bytes, remoteAddress, (int) key, false, completion);
    }

    /** A rank that is shut out starts nothing, until it hears what became of its peer. */
    private long copy(
            Region local, long offset, long bytes, long remoteAddress, int key, boolean write, Completion completion) {
        if (!peer.enter(self)) return 0;
        long piece = Math.min(bytes, PIECE_BYTES);
        try {
            Region remote = peer.exposed(key);
            if (remote == null) return 0;
            long remoteOffset = remoteAddress - Regions.origin(remote);
            if (write) Regions.copyPlain(local, offset, remote, remoteOffset, piece);
            else Regions.copyPlain(remote, remoteOffset, local, offset, piece);
        } finally {
            peer.leave(self);
        }
        completion.moved(this, piece, null);
        return piece;
    }
}

package io.rankwire.internal.transport.threads;

import io.rankwire.internal.os.NativeHeap;
import io.rankwire.spi.Buffer;
import io.rankwire.spi.FrameSink;
import io.rankwire.spi.Lane;
import io.rankwire.spi.LaneCost;
import io.rankwire.spi.Transport;
import java.util.List;

/** Carries a rank's messages to itself, so that they need no protocol of their own. It is its own, only lane. */
public final class LoopbackTransport implements Transport, Lane {
    private static final int CAPACITY = 128 << 10;

    private final int rank;
    private final long memory = NativeHeap.allocate(Inbox.footprint(CAPACITY));
    private final Inbox inbox = new Inbox(memory, CAPACITY);
    private final boolean[] nobody;

    public LoopbackTransport(int rank) {
        this.rank = rank;
        this.nobody = new boolean[rank + 1];
    }

    @Override
    public byte[] address() {
        return new byte[1];
    }

    @Override
    public void meet(List<byte[]> addresses) {}

    @Override
    public List<LaneCost> reach(int peer) {
        return List.of(new LaneCost(100, 60, 10, ""));
    }

    @Override
    public Lane open(int peer, int rail) {
        return this;
    }

    @Override
    public int send(long word0, long word1, long word2, Buffer payload, long offset, int bytes) {
        return inbox.offer(rank, word0, word1, word2, payload, offset, bytes);
    }

    @Override
    public int poll(FrameSink sink) {
        return inbox.drain(sink, nobody);
    }

    @Override
    public boolean needsPoll() {
        return !inbox.isEmpty();
    }

    @Override
    public long arm() {
        return inbox.isEmpty() ? UNTIL_WOKEN : 0;
    }

    @Override
    public void disarm() {}

    @Override
    public void disconnect(int peer) {}

    @Override
    public void close() {
        NativeHeap.free(memory);
    }
}

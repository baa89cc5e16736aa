package io.rankwire.internal.transport.shm;

import io.rankwire.internal.memory.Raw;
import io.rankwire.spi.FrameSink;
import java.lang.invoke.VarHandle;
import org.jspecify.annotations.Nullable;

/**
 * The rings that lead to one rank. Only those in recent use are polled; the sender on any other knocks. So a poll costs
 * what the rank's present partners cost, not what the host's size does.
 */
final class InboundRings {
    private static final int SWEEP_POLLS = 1024;
    private static final int ALWAYS_WATCHED = 2;

    private final long base;
    private final Layout layout;
    private final int self;
    private final int[] ranks;
    private final long knocks;
    private final int knockWords;
    private final @Nullable RingReader[] readers;
    private final RingReader[] watched;
    private int watchedCount;
    private int first;
    private int polls;

    InboundRings(long base, Layout layout, int self, int[] ranks) {
        this.base = base;
        this.layout = layout;
        this.self = self;
        this.ranks = ranks;
        this.knocks = base + layout.block(self) + Layout.KNOCKS;
        this.knockWords = Math.ceilDiv(ranks.length, Long.SIZE);
        this.readers = new RingReader[ranks.length];
        this.watched = new RingReader[ranks.length];
    }

    int poll(FrameSink sink) {
        if (knocked()) answerKnocks();
        int frames = 0;
        int index = first;
        for (int left = watchedCount; left > 0; left--) {
            if (index >= watchedCount) index = 0;
            RingReader reader = watched[index++];
            if (reader.hasFrame()) {
                frames += reader.drain(sink);
                if (reader.paused) {
                    first = index; // So that one eager sender cannot starve the rest.
                    return frames;
                }
            }
        }
        if (watchedCount > ALWAYS_WATCHED && ++polls >= SWEEP_POLLS) sweep();
        return frames;
    }

    boolean hasFrame() {
        for (int i = 0; i < watchedCount; i++) {
            if (watched[i].hasFrame()) return true;
        }
        return knocked();
    }

    void disconnect(int sender) {
        RingReader reader = reader(sender);
        reader.disconnected = true;
        for (int i = 0; i < watchedCount; i++) {
            if (watched[i] == reader) watched[i] = watched[--watchedCount];
        }
    }

    private boolean knocked() {
        for (int word = 0; word < knockWords; word++) {
            if (Raw.getLongAcquire(knocks + (long) word * Long.BYTES) != 0) return true;
        }
        return false;
    }

    private void answerKnocks() {
        for (int word = 0; word < knockWords; word++) {
            for (long bits = Raw.getAndSetLong(knocks + (long) word * Long.BYTES, 0); bits != 0; bits &= bits - 1) {
                RingReader reader = reader(word * Long.SIZE + Long.numberOfTrailingZeros(bits));
                if (!reader.watched && !reader.disconnected) {
                    reader.watch(true);
                    watched[watchedCount++] = reader;
                }
            }
        }
    }

    private void sweep() {
        polls = 0;
        for (int i = watchedCount - 1; i >= 0; i--) {
            RingReader reader = watched[i];
            if (!reader.quietSinceLastSweep()) continue;
            reader.watch(false);
            VarHandle.fullFence();
            if (reader.hasFrame()) reader.watch(true);
            else watched[i] = watched[--watchedCount];
        }
    }

    private RingReader reader(int sender) {
        RingReader reader = readers[sender];
        if (reader == null) readers[sender] = reader = new RingReader(base, layout, sender, self, ranks[sender]);
        return reader;
    }
}

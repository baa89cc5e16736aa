package io.rankwire.internal.transport.shm;

import io.rankwire.internal.memory.Raw;
import io.rankwire.spi.FrameSink;
import java.lang.invoke.VarHandle;

/** The receiving end of one pair's ring, whose records {@link RingWriter} draws. */
final class RingReader {
    private static final int BATCH = 32;

    private final int sender;
    private final long ring;
    private final int cells;
    private final int slotBytes;
    private final long senderSlots;
    private final long senderBlock;
    private long head;
    private long publishedHead;
    private long headAtSweep = -1;

    /** Whether the sink asked for a pause during the last drain. */
    boolean paused;

    boolean watched;
    boolean disconnected;

    RingReader(long base, Layout layout, int senderIndex, int self, int sender) {
        this.sender = sender;
        this.ring = base + layout.ring(senderIndex, self);
        this.cells = layout.cells;
        this.slotBytes = layout.slotBytes;
        this.senderSlots = base + layout.slots(senderIndex);
        this.senderBlock = base + layout.block(senderIndex);
    }

    boolean hasFrame() {
        return (Raw.getLongAcquire(cell()) & RingWriter.STAMP_MASK) == RingWriter.stamp(head, cells);
    }

    /** Delivers a batch of frames, of which there is at least one. */
    int drain(FrameSink sink) {
        long publishedBefore = publishedHead;
        int frames = 0;
        do {
            long at = cell();
            long control = Raw.getLong(at);
            int bytes = (int) (control >>> 32);
            int slot = ((int) control >>> 16) - 1;
            long payload = slot < 0 ? at + RingWriter.HEADER : senderSlots + (long) slot * slotBytes;
            paused = !sink.onFrame(
                    sender, Raw.getLong(at + 8), Raw.getLong(at + 16), Raw.getLong(at + 24), payload, bytes);
            head += slot < 0 ? RingWriter.cellsOf(bytes) : 1;
            // The writer looks at the head only when it runs short, so it need not be exact for cells.
            if (slot >= 0 || head - publishedHead >= cells / 4) {
                publishedHead = head;
                Raw.putLongRelease(ring + Layout.HEAD, head);
            }
            frames += slot < 0 ? 1 : BATCH / 4;
        } while (!paused && frames < BATCH && hasFrame());
        if (publishedHead != publishedBefore) announceRoom();
        return frames;
    }

    /** Tells the writer whether it must knock. After turning it off, fence and look for a frame once more. */
    void watch(boolean on) {
        watched = on;
        Raw.putLongRelease(ring + Layout.WATCHED, on ? 1 : 0);
    }

    /** Whether nothing has arrived since the last call. */
    boolean quietSinceLastSweep() {
        boolean quiet = head == headAtSweep;
        headAtSweep = head;
        return quiet;
    }

    private void announceRoom() {
        VarHandle.fullFence();
        if (Raw.getLongAcquire(ring + Layout.ROOM_WANTED) != 0) {
            Raw.getAndSetLong(ring + Layout.ROOM_WANTED, 0);
            Doorbell.ringIfAsleep(senderBlock);
        }
    }

    private long cell() {
        return ring + Layout.CELLS + (head & (cells - 1)) * Raw.CACHE_LINE;
    }
}

package io.rankwire.internal.transport.shm;

import io.rankwire.internal.memory.Raw;
import io.rankwire.spi.Buffer;
import io.rankwire.spi.Lane;
import io.rankwire.spi.RemoteMemory;
import java.lang.invoke.VarHandle;
import java.util.Optional;
import java.util.function.Supplier;

/**
 * The sending end of one pair's ring. A record fills whole cells of one cache line each:
 *
 * <pre>
 * 0   control   bits 0-1 the lap's stamp, 16-31 slot + 1 or 0, 32-63 payload bytes; its release store publishes
 * 8   header    three words
 * 32  payload   unless it is in a slot; so 32 bytes travel in the line that the reader polls
 * </pre>
 *
 * A record that starts near the end runs on into slack behind the ring. Old payload could pass for a control word, so
 * the writer remembers which cells began with payload, and clears such a cell before the reader can get to it.
 */
final class RingWriter implements Lane {
    static final int HEADER = 32;
    static final int STAMP_MASK = 3;

    /** Between cores that share no cache, claiming so many cells at once took a third or more off a stream of 8 B. */
    private static final int AHEAD = 16;

    /**
     * A longer payload goes better in a slot even if it fits the ring, whose lines are still in the reader's cache. On an EPYC a
     * stream of 4 KiB then took 0.28 µs for each in place of 0.38, and between two dies 0.52 for 1.0. At 512 bytes the ring won.
     */
    private static final int SHORT_BYTES = 16 * Raw.CACHE_LINE - HEADER;

    /** So many frames begin a burst with a fence each, which spares a program that sends a few the background thread. */
    private static final int FENCED_FRAMES = 4;

    private final long ring;
    private final int cells;
    private final int inlineBytes;
    private final boolean[] beganWithPayload;
    private long tail;
    private long knownHead;
    private long claimed;

    private boolean full;
    private long headAtRefusal;

    private final long peerBlock;
    private final long knockWord;
    private final long knockBit;

    private final Fences fences;
    private long burstPolls;
    private int burstFrames;
    private boolean owesFence;

    private final SlotPool pool;
    private final int[] lentSlots;
    private final long[] lentUntil;
    private long lent;
    private long returned;

    private final boolean sharesHeap;
    private final Supplier<Optional<RemoteMemory>> remoteMemory;

    RingWriter(
            long base,
            Layout layout,
            int self,
            int peer,
            SlotPool pool,
            Fences fences,
            boolean sharesHeap,
            Supplier<Optional<RemoteMemory>> remoteMemory) {
        this.ring = base + layout.ring(self, peer);
        this.cells = layout.cells;
        this.inlineBytes = layout.largestRecord() * Raw.CACHE_LINE - HEADER;
        this.beganWithPayload = new boolean[cells];
        this.peerBlock = base + layout.block(peer);
        this.knockWord = peerBlock + Layout.KNOCKS + (long) (self / Long.SIZE) * Long.BYTES;
        this.knockBit = 1L << self;
        this.pool = pool;
        this.fences = fences;
        this.sharesHeap = sharesHeap;
        // Half, so that one peer that does not read cannot take all slots from the others.
        this.lentSlots = new int[pool.slots() / 2];
        this.lentUntil = new long[lentSlots.length];
        this.remoteMemory = remoteMemory;
    }

    static int cellsOf(int inlinePayload) {
        return (HEADER + inlinePayload + Raw.CACHE_LINE - 1) / Raw.CACHE_LINE;
    }

    /** 1 or 2, alternating with each lap. */
    static long stamp(long position, int cells) {
        return (position & cells) == 0 ? 1 : 2;
    }

    @Override
    public int send(long word0, long word1, long word2, Buffer payload, long offset, int bytes) {
        return bytes <= inlineBytes && (bytes <= SHORT_BYTES || !hasSlotToSpare())
                ? sendInline(word0, word1, word2, payload, offset, bytes)
                : sendInSlot(word0, word1, word2, payload, offset, bytes);
    }

    @Override
    public boolean takesArrays() {
        return sharesHeap;
    }

    @Override
    public Optional<RemoteMemory> remoteMemory() {
        return remoteMemory.get();
    }

    /** Half of the pool is kept for the payloads that do not fit a ring. */
    private boolean hasSlotToSpare() {
        if (!pool.isHalfFree()) reclaimSlots();
        return pool.isHalfFree();
    }

    private int sendInline(long word0, long word1, long word2, Buffer payload, long offset, int bytes) {
        int length = cellsOf(bytes);
        if (!hasRoom(length)) return refuse();
        if (bytes > 0) payload.copyTo(offset, cell(tail) + HEADER, bytes);
        for (int i = 1; i < length; i++) beganWithPayload[(int) (tail + i) & (cells - 1)] = true;
        publish(word0, word1, word2, (long) bytes << 32, length);
        return bytes;
    }

    private int sendInSlot(long word0, long word1, long word2, Buffer payload, long offset, int bytes) {
        if (lent - returned == lentSlots.length) reclaimSlots();
        if (lent - returned == lentSlots.length || !hasRoom(1)) return refuse();
        int slot = pool.take();
        if (slot == SlotPool.NONE) {
            // Slots that other peers hold may never come back, so do not wait for those.
            if (lent != returned) return refuse();
            return sendInline(word0, word1, word2, payload, offset, inlineBytes & -CUT_BYTES);
        }
        int taken = Math.min(bytes, pool.slotBytes);
        payload.copyTo(offset, pool.address(slot), taken);
        int entry = (int) lent++ & (lentSlots.length - 1);
        lentSlots[entry] = slot;
        lentUntil[entry] = tail + 1;
        publish(word0, word1, word2, (long) taken << 32 | (slot + 1L) << 16, 1);
        return taken;
    }

    private void publish(long word0, long word1, long word2, long control, int length) {
        long at = cell(tail);
        long stamp = stamp(tail, cells);
        tail += length;
        int next = (int) tail & (cells - 1);
        if (beganWithPayload[next]) {
            beganWithPayload[next] = false;
            Raw.putLong(cell(tail), 0);
        }
        Raw.putLong(at + 8, word0);
        Raw.putLong(at + 16, word1);
        Raw.putLong(at + 24, word2);
        Raw.putLongRelease(at, control | stamp);
        full = false;
        if (!owesFence) countInBurst();
        if (claimed - tail < AHEAD) claimAhead();
        if (!owesFence) VarHandle.fullFence();
        alertReader();
    }

    private void countInBurst() {
        if (burstPolls != fences.polls) {
            burstPolls = fences.polls;
            burstFrames = 0;
        }
        if (burstFrames == FENCED_FRAMES) owesFence = fences.defer(this);
        // While it waited, the reader has prefetched the cells that were claimed. Between dies this took off a third.
        else if (++burstFrames == 2) claimed = tail;
    }

    /** Follows a fence that it has put off. */
    void afterFence() {
        owesFence = false;
        alertReader();
    }

    private void alertReader() {
        if (Raw.getLongAcquire(ring + Layout.WATCHED) == 0) Raw.getAndOrLong(knockWord, knockBit);
        Doorbell.ringIfAsleep(peerBlock);
    }

    /** Takes the next free cache lines from the reader together, so that a stream does not wait for each. */
    private void claimAhead() {
        long end = Math.min(tail + 2 * AHEAD, knownHead + cells);
        for (long position = Math.max(claimed, tail + 1); position < end; position++)
            Raw.putLong(cell(position) + 8, 0);
        claimed = end;
    }

    /** Gets back the slots that the reader is done with. */
    void reclaimSlots() {
        if (lent != returned) readHead();
    }

    /** Gets back all slots from a reader that is gone. */
    void abandon() {
        returnSlots(Long.MAX_VALUE);
        full = false;
    }

    /** If the last send was refused, asks the reader for a wake-up. Returns whether to try again instead. */
    boolean regainedRoom() {
        if (!full) return false;
        Raw.putLongRelease(ring + Layout.ROOM_WANTED, 1);
        VarHandle.fullFence();
        readHead();
        full = knownHead == headAtRefusal;
        if (full) Doorbell.ring(peerBlock); // It may be away computing, with its background thread dozing.
        return !full;
    }

    private boolean hasRoom(int length) {
        // One more cell than the record, since publishing may clear the next.
        return tail + length - knownHead < cells || (readHead() && tail + length - knownHead < cells);
    }

    private boolean readHead() {
        long head = Raw.getLongAcquire(ring + Layout.HEAD);
        if (head == knownHead) return false;
        knownHead = head;
        returnSlots(head);
        return true;
    }

    private void returnSlots(long head) {
        for (; returned != lent && lentUntil[(int) returned & (lentSlots.length - 1)] <= head; returned++) {
            pool.give(lentSlots[(int) returned & (lentSlots.length - 1)]);
        }
    }

    private int refuse() {
        full = true;
        headAtRefusal = knownHead;
        return FULL;
    }

    private long cell(long position) {
        return ring + Layout.CELLS + (position & (cells - 1)) * Raw.CACHE_LINE;
    }
}

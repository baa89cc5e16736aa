package io.rankwire.internal.collective.shm;

import io.rankwire.internal.collective.plan.schedule.GroupStep;
import io.rankwire.internal.memory.Raw;
import io.rankwire.internal.transport.CommonMemory;
import io.rankwire.internal.transport.Sibling;
import io.rankwire.internal.transport.Staging;
import java.lang.invoke.VarHandle;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * One rank's segment of the host's common memory, which all its communicators share:
 *
 * <pre>
 * WANTED        not 0 if any bit of WAITERS may be set
 * WAITERS       a bit for each rank that sleeps until this one posts or finishes with a chunk
 * FIRST_BLOCK   control blocks, one for each communicator; see ControlBlock
 * after them    the ring: buffers for the long chunks of all communicators
 * </pre>
 */
public final class Segment {
    /** Offered by a rank that has no common memory. */
    public static final int NONE = -1;

    /** Offered by a rank that has no control block to spare, after which messages stand in for the group steps. */
    private static final int ALL_TAKEN = -2;

    private static final int WANTED = 0;
    private static final int WAITERS = 128;
    private static final int FIRST_BLOCK = CommonMemory.HEADER_BYTES;

    /** Between a control block's last chunk and the first of its next use, so that a straggler cannot mistake one. */
    private static final long GAP = 1 << 20;

    private final CommonMemory memory;
    final int self;
    private final boolean[] taken;
    private final List<ControlBlock> retired = new ArrayList<>();
    private long highestChunk;

    final long address;
    final ChunkBuffer[] ring;

    /** The buffer of the ring that was filled longest ago. */
    int oldest;

    public Segment(CommonMemory memory, int rank) {
        this.memory = memory;
        this.self = memory.indexOf(rank);
        this.address = memory.segment(self);
        taken = new boolean[memory.controlBlocks()];
        ring = new ChunkBuffer[CommonMemory.ringBytes(memory.ranks(), memory.staging()) / GroupStep.CHUNK_BYTES];
        for (int i = 0; i < ring.length; i++)
            ring[i] = new ChunkBuffer(blockOffset(taken.length) + i * GroupStep.CHUNK_BYTES);
    }

    /** Whether a rank of the job shares memory with this one. */
    public boolean reaches(int rank) {
        return memory.indexOf(rank) >= 0;
    }

    /** Sets a control block aside for a new communicator, and returns the number to offer. */
    public int reserve() {
        for (int i = retired.size() - 1; i >= 0; i--) {
            if (retired.get(i).isRead()) taken[retired.remove(i).number()] = false;
        }
        for (int number = 0; number < taken.length; number++) {
            if (!taken[number]) {
                taken[number] = true;
                return number;
            }
        }
        return ALL_TAKEN;
    }

    /** The lowest chunk number that a new communicator may start with. It starts with the highest of its members'. */
    public long firstChunk() {
        return highestChunk + GAP;
    }

    /**
     * The control block of a communicator; null, on all its members of this host alike, unless each of them has one.
     *
     * @param ranks its members' ranks in the job
     * @param numbers what each has offered
     */
    public @Nullable ControlBlock open(int[] ranks, int member, int[] numbers, long firstChunk) {
        int neighbours = 0;
        boolean complete = true;
        for (int i = 0; i < ranks.length; i++) {
            if (!reaches(ranks[i])) continue;
            neighbours++;
            complete &= numbers[i] >= 0;
        }
        if (complete && neighbours > 1) return new ControlBlock(this, ranks, member, numbers, firstChunk);
        if (numbers[member] >= 0) taken[numbers[member]] = false;
        return null;
    }

    /** Makes a control block free again once all members have read it. */
    void retire(ControlBlock block, long nextChunk) {
        highestChunk = Math.max(highestChunk, nextChunk);
        retired.add(block);
    }

    /** Where the segment of a rank of the job lies. */
    long addressOf(int rank) {
        return memory.segment(memory.indexOf(rank));
    }

    Staging staging() {
        return memory.staging();
    }

    @Nullable
    Sibling siblingOf(int rank) {
        return memory.sibling(memory.indexOf(rank));
    }

    static int blockOffset(int number) {
        return FIRST_BLOCK + number * CommonMemory.CONTROL_BLOCK_BYTES;
    }

    /** Asks the owner of another segment for a wake-up at its next move, and fences. */
    void awaitMoveIn(long other) {
        Raw.getAndOrLong(other + WAITERS + (long) (self / Long.SIZE) * Long.BYTES, 1L << self);
        Raw.getAndSetLong(other + WANTED, 1);
    }

    /** Follows each move of this rank. */
    void wakeWaiters() {
        VarHandle.fullFence();
        if (Raw.getLongAcquire(address + WANTED) == 0) return;
        Raw.getAndSetLong(address + WANTED, 0);
        for (int word = 0; word * Long.SIZE < memory.ranks(); word++) {
            for (long bits = Raw.getAndSetLong(address + WAITERS + (long) word * Long.BYTES, 0);
                    bits != 0;
                    bits &= bits - 1) {
                memory.wake(word * Long.SIZE + Long.numberOfTrailingZeros(bits));
            }
        }
    }
}

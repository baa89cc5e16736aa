package io.rankwire.internal.collective.shm;

import io.rankwire.internal.collective.plan.schedule.GroupStep;
import io.rankwire.internal.collective.plan.schedule.MemoryGroup;
import io.rankwire.internal.memory.Raw;

/**
 * Where the members of one group post numbered chunks for each other to read. Each has a part that only it writes:
 *
 * <pre>
 * DONE         the member has finished with all chunks up to this number, whoever posted them
 * FIRST_CELL   chunk n has cell n mod CELLS:   NUMBER      whose release store publishes the rest
 *                                              SIGNATURE   of the call
 *                                              LABEL       a digest of the calls before it (int)
 *                                              BUFFER      where in its poster's segment a long chunk lies (int)
 *                                              INLINE      a short chunk
 * </pre>
 *
 * A cell is reused once all members are done with its last chunk. Numbers only ever grow, also from one communicator to
 * the next that gets the same control block.
 */
final class Channel {
    static final int NOBODY = -1;
    /** From {@link #arrival}. */
    static final long MISSING = 0;

    static final long FOREIGN = -1;

    static final int CELLS = 2 * GroupStep.CHUNKS_AHEAD;

    private static final int DONE = 0;
    private static final int FIRST_CELL = 128;
    private static final int CELL_BYTES = 1024;

    private static final int NUMBER = 0;
    private static final int SIGNATURE = 8;
    private static final int LABEL = 16;
    private static final int BUFFER = 20;
    private static final int INLINE = 32;

    static final int INLINE_BYTES = CELL_BYTES - INLINE;
    static final int BYTES = FIRST_CELL + CELLS * CELL_BYTES;

    final ControlBlock block;
    final MemoryGroup group;
    final int self;

    /** The number of the running step's first chunk, or else of the next step's. */
    long nextChunk;

    private final long[] segments;
    private final long[] addresses;
    private long doneByAll;
    private long lastPosted;

    Channel(ControlBlock block, MemoryGroup group, int self, long[] segments, long[] addresses, long firstChunk) {
        this.block = block;
        this.group = group;
        this.self = self;
        this.segments = segments;
        this.addresses = addresses;
        this.nextChunk = firstChunk;
        this.doneByAll = firstChunk - 1;
        this.lastPosted = firstChunk - 1;
    }

    long lastPosted() {
        return lastPosted;
    }

    /** Another member that is not done with a chunk, or {@link #NOBODY}. */
    int laggard(long chunk) {
        if (chunk <= doneByAll) return NOBODY;
        long least = Long.MAX_VALUE;
        for (int member = 0; member < addresses.length; member++) {
            if (member == self) continue;
            long done = Raw.getLongAcquire(addresses[member] + DONE);
            if (done < chunk) return member;
            least = Math.min(least, done);
        }
        doneByAll = least;
        return NOBODY;
    }

    boolean isDoneWith(int member, long chunk) {
        return Raw.getLongAcquire(addresses[member] + DONE) >= chunk;
    }

    /** Where a short chunk lies. */
    long inline(int member, long chunk) {
        return addresses[member] + FIRST_CELL + (chunk & (CELLS - 1)) * CELL_BYTES + INLINE;
    }

    /** Where a long chunk lies, once it is posted. */
    long buffer(int member, long chunk) {
        return segments[member] + Raw.getInt(cell(member, chunk) + BUFFER);
    }

    void post(long chunk, long signature, int label, int bufferOffset) {
        long cell = cell(self, chunk);
        Raw.putLong(cell + SIGNATURE, signature);
        Raw.putInt(cell + LABEL, label);
        Raw.putInt(cell + BUFFER, bufferOffset);
        Raw.putLongRelease(cell + NUMBER, chunk);
        lastPosted = chunk;
        block.segment.wakeWaiters();
    }

    void finishWith(long chunk) {
        Raw.putLongRelease(addresses[self] + DONE, chunk);
        block.segment.wakeWaiters();
    }

    boolean hasPosted(int member, long chunk) {
        return Raw.getLongAcquire(cell(member, chunk) + NUMBER) == chunk;
    }

    /** Where a member's short chunk lies; or {@link #MISSING}, or {@link #FOREIGN} if it is of another call. */
    long arrival(int member, long chunk, long signature, int label) {
        long cell = addresses[member] + FIRST_CELL + (chunk & (CELLS - 1)) * CELL_BYTES;
        if (Raw.getLongAcquire(cell + NUMBER) != chunk) return MISSING;
        return Raw.getLong(cell + SIGNATURE) == signature && Raw.getInt(cell + LABEL) == label
                ? cell + INLINE
                : FOREIGN;
    }

    /** All have posted a step's first chunk, so they are done with the earlier ones, and need not be asked. */
    void allHaveBegun(long chunk) {
        doneByAll = chunk - 1;
    }

    long signature(int member, long chunk) {
        return Raw.getLong(cell(member, chunk) + SIGNATURE);
    }

    int label(int member, long chunk) {
        return Raw.getInt(cell(member, chunk) + LABEL);
    }

    void awaitMoveOf(int member) {
        block.segment.awaitMoveIn(segments[member]);
    }

    private long cell(int member, long chunk) {
        return addresses[member] + FIRST_CELL + (chunk & (CELLS - 1)) * CELL_BYTES;
    }
}

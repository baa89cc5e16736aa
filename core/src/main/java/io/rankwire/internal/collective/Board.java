package io.rankwire.internal.collective;

import io.rankwire.internal.memory.Raw;

/**
 * Where the members of one communicator post numbered <em>sheets</em> for each other to read. Each has a board that
 * only it writes:
 *
 * <pre>
 * 0    done    the member has finished with all sheets up to this number, on all boards
 * 128  cells   sheet n lies in cell n mod 8:   0 number, whose release store publishes   8 signature
 *                                             16 label (int)   20 form (int)   32 payload, if the form is INLINE
 * </pre>
 *
 * A cell is reused once all members are done with its last sheet, and a bulk slot no sooner. Numbers only ever grow, also
 * from one communicator to the next that gets the same board.
 */
public final class Board {
    static final int CELLS = 8;
    static final int INLINE_BYTES = 992;

    /** The forms of a sheet: payload in the cell, payload in the slot, or none since its poster wants messages. */
    static final int INLINE = 0;

    static final int BULK = 1;
    static final int BUSY = 2;

    private static final int FIRST_CELL = 128;
    private static final int CELL_BYTES = 1024;
    static final int BYTES = FIRST_CELL + CELLS * CELL_BYTES;

    final Boards boards;
    private final int number;
    private final int self;
    private final int[] ranks;
    private final int[] indices;
    private final long[] addresses;
    private final long[] bulk;
    private final int slotBytes;
    private final int slotMask;
    private final long firstSheet;
    private long doneByAll;
    private long lastPosted;

    /** About its use of the bulk slots: whether a call is at it, and else whether all had begun the last that was. */
    boolean usingBulk;

    boolean allReading;
    long lastBulk;

    /** Set when its communicator fails, after which members may never finish reading. */
    boolean failed;

    Board(Boards boards, int number, int self, int[] ranks, int[] indices, long[] addresses, long firstSheet) {
        this.boards = boards;
        this.number = number;
        this.self = self;
        this.ranks = ranks;
        this.indices = indices;
        this.addresses = addresses;
        this.slotBytes = boards.slotBytes();
        this.slotMask = boards.slots() - 1;
        this.firstSheet = firstSheet;
        this.doneByAll = firstSheet - 1;
        this.lastPosted = firstSheet - 1;
        bulk = new long[indices.length];
        for (int member = 0; member < bulk.length; member++) bulk[member] = boards.bulk(indices[member]);
    }

    int number() {
        return number;
    }

    int rankOf(int member) {
        return ranks[member];
    }

    long firstSheet() {
        return firstSheet;
    }

    long lastPosted() {
        return lastPosted;
    }

    int slotBytes() {
        return slotBytes;
    }

    /** Another member that is not done with a sheet, or -1. */
    int laggard(long sheet) {
        if (sheet <= doneByAll) return -1;
        long least = Long.MAX_VALUE;
        for (int member = 0; member < addresses.length; member++) {
            if (member == self) continue;
            long done = Raw.getLongAcquire(addresses[member]);
            if (done < sheet) return member;
            least = Math.min(least, done);
        }
        doneByAll = least;
        return -1;
    }

    boolean isDoneWith(int member, long sheet) {
        return Raw.getLongAcquire(addresses[member]) >= sheet;
    }

    long payload(int member, long sheet, boolean inBulk) {
        return inBulk ? bulk[member] + (sheet & slotMask) * slotBytes : cell(member, sheet) + 32;
    }

    void post(long sheet, long signature, int label, int form) {
        long cell = cell(self, sheet);
        Raw.putLong(cell + 8, signature);
        Raw.putLong(cell + 16, (long) form << 32 | label);
        Raw.putLongRelease(cell, sheet);
        lastPosted = sheet;
        boards.wakeWaiters();
    }

    void finishWith(long sheet) {
        Raw.putLongRelease(addresses[self], sheet);
        boards.wakeWaiters();
    }

    boolean hasPosted(int member, long sheet) {
        return Raw.getLongAcquire(cell(member, sheet)) == sheet;
    }

    long signature(int member, long sheet) {
        return Raw.getLong(cell(member, sheet) + 8);
    }

    int label(int member, long sheet) {
        return (int) Raw.getLong(cell(member, sheet) + 16);
    }

    int form(int member, long sheet) {
        return (int) (Raw.getLong(cell(member, sheet) + 16) >>> 32);
    }

    void awaitMoveOf(int member) {
        boards.awaitMoveOf(indices[member]);
    }

    private long cell(int member, long sheet) {
        return addresses[member] + FIRST_CELL + (sheet & (CELLS - 1)) * CELL_BYTES;
    }
}

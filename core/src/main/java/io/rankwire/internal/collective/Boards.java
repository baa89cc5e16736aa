package io.rankwire.internal.collective;

import io.rankwire.internal.memory.Raw;
import io.rankwire.internal.transport.CommonMemory;
import java.lang.invoke.VarHandle;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * One rank's area of the host's common memory, which all its communicators share:
 *
 * <pre>
 * 0        wanted    not 0 if any bit below may be set
 * 128      waiters   a bit for each rank that sleeps until this one posts or finishes with a sheet
 * 4096     boards    one for each communicator; see Board
 * 256 KiB  bulk      slots for the sheets of a board in turn, held by one communicator at a time
 * </pre>
 */
public final class Boards {
    /** Offered by a rank that has no common memory. */
    public static final int NONE = -1;

    /** Offered by a rank that has no board to spare, after which the communicator uses messages alone. */
    private static final int ALL_TAKEN = -2;

    /** Each member reads every other's sheet, which beyond this costs more than the rounds of a schedule. */
    private static final int MAX_MEMBERS = 128;

    private static final int COUNT = 30;
    private static final int WAITERS = 128;
    private static final int FIRST_BOARD = 4096;
    private static final int BULK = 256 << 10;
    private static final int MAX_SLOT_BYTES = 128 << 10;

    /** Between a board's last sheet and the first of its next use, so that a straggler cannot mistake one. */
    private static final long GAP = 1 << 20;

    private final CommonMemory memory;
    private final int self;
    private final long own;
    private final boolean[] taken = new boolean[COUNT];
    private final List<Board> retired = new ArrayList<>();
    private long highestSheet;

    /** The board whose sheets may lie in the bulk slots. */
    @Nullable
    Board bulkHolder;

    public Boards(CommonMemory memory, int rank) {
        this.memory = memory;
        this.self = memory.indexOf(rank);
        this.own = memory.area(self);
    }

    /** Whether a rank of the job shares memory with this one. */
    public boolean reaches(int rank) {
        return memory.indexOf(rank) >= 0;
    }

    /** Sets a board aside for a new communicator, and returns the number to offer. */
    public int reserve() {
        for (Board board : List.copyOf(retired)) {
            if (board.laggard(board.lastPosted()) >= 0) continue;
            retired.remove(board);
            taken[board.number()] = false;
        }
        for (int number = 0; number < COUNT; number++) {
            if (!taken[number]) {
                taken[number] = true;
                return number;
            }
        }
        return ALL_TAKEN;
    }

    /** The lowest sheet number that a new communicator may start with. It starts with the highest of its members'. */
    public long firstSheet() {
        return highestSheet + GAP;
    }

    /**
     * Whether a communicator's members could share a board, given their offers. Only this may enter the choice of an
     * algorithm: whether they get one depends on how soon the boards of closed communicators were read.
     */
    public boolean couldServe(int[] ranks, int[] numbers) {
        for (int i = 0; i < ranks.length; i++) {
            if (!reaches(ranks[i]) || numbers[i] == NONE) return false;
        }
        return ranks.length > 1 && ranks.length <= MAX_MEMBERS;
    }

    /** The board of a communicator, or null unless all its members are on this host and have one. */
    public @Nullable Board open(int[] ranks, int member, int[] numbers, long firstSheet) {
        int[] indices = new int[ranks.length];
        long[] addresses = new long[ranks.length];
        boolean possible = couldServe(ranks, numbers);
        for (int i = 0; i < ranks.length; i++) {
            if (!possible || numbers[i] == ALL_TAKEN) {
                if (numbers[member] >= 0) taken[numbers[member]] = false;
                return null;
            }
            indices[i] = memory.indexOf(ranks[i]);
            addresses[i] = memory.area(indices[i]) + FIRST_BOARD + (long) numbers[i] * Board.BYTES;
        }
        return new Board(this, numbers[member], member, ranks, indices, addresses, firstSheet);
    }

    /** Makes a board free again once all members have read it. */
    void retire(Board board, long nextSheet) {
        highestSheet = Math.max(highestSheet, nextSheet);
        retired.add(board);
    }

    int slotBytes() {
        return (int) Math.min(MAX_SLOT_BYTES, bulkBytes() / Board.CELLS);
    }

    /** A power of two, and at least one for each cell. */
    int slots() {
        return (int) (bulkBytes() / slotBytes());
    }

    private long bulkBytes() {
        return CommonMemory.areaBytes(memory.ranks()) - BULK;
    }

    long bulk(int index) {
        return memory.area(index) + BULK;
    }

    /** Asks another rank for a wake-up at its next move, and fences. */
    void awaitMoveOf(int index) {
        long area = memory.area(index);
        Raw.getAndOrLong(area + WAITERS + (long) (self / Long.SIZE) * Long.BYTES, 1L << self);
        Raw.getAndSetLong(area, 1);
    }

    /** Follows each move of this rank. */
    void wakeWaiters() {
        VarHandle.fullFence();
        if (Raw.getLongAcquire(own) == 0) return;
        Raw.getAndSetLong(own, 0);
        for (int word = 0; word * Long.SIZE < memory.ranks(); word++) {
            for (long bits = Raw.getAndSetLong(own + WAITERS + (long) word * Long.BYTES, 0);
                    bits != 0;
                    bits &= bits - 1) {
                memory.wake(word * Long.SIZE + Long.numberOfTrailingZeros(bits));
            }
        }
    }
}

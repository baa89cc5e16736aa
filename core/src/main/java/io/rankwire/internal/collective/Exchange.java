package io.rankwire.internal.collective;

/**
 * What one kind of direct call puts on its sheets and does with the others'. Its sheets are counted from 0, and all
 * members must arrive at the same number of them, whatever memory they pass. Reused.
 */
@SuppressWarnings("NullAway.Init") // prepare() sets the call.
abstract class Exchange {
    /** How many sheets a member posts ahead of those that it has consumed. */
    private static final int AHEAD = Board.CELLS / 2;

    final Board board;
    final int self;
    final int size;
    Invocation call;
    long sheets;
    boolean inBulk;

    Exchange(Board board, int self, int size) {
        this.board = board;
        this.self = self;
        this.size = size;
    }

    /**
     * Sets {@link #sheets} and {@link #inBulk} for a call, or returns false if its units do not fit a sheet.
     *
     * @param sheetBytes the most that a sheet should hold
     */
    abstract boolean prepare(int sheetBytes);

    /** Writes this member's sheet. */
    abstract void fill(long index, long address);

    /** Uses the sheets with this index, which have the number {@code sheet} on the boards. */
    abstract void consume(long index, long sheet);

    /** Whether this member posts at all. */
    boolean posts() {
        return true;
    }

    boolean reads(int member) {
        return member != self;
    }

    /** The size of this member's blocks if each has just one reader, so that posting them saves no copy; or else 0. */
    long unsharedBytes() {
        return 0;
    }

    /** How many sheets may have been posted once so many are consumed. */
    long postable(long consumed) {
        return Math.min(sheets, consumed + AHEAD);
    }

    /** Divides {@code bytes} into sheets of at most {@code piece}, each holding {@code copies} pieces. */
    final void divide(long bytes, long piece, int copies) {
        sheets = bytes <= piece ? 1 : Math.ceilDiv(bytes, piece);
        inBulk = Math.min(bytes, piece) * copies > Board.INLINE_BYTES;
    }

    final long payload(int member, long sheet) {
        return board.payload(member, sheet, inBulk);
    }

    /** The size of piece {@code index} of so many bytes. */
    static long pieceOf(long bytes, long piece, long index) {
        return Math.clamp(bytes - index * piece, 0, piece);
    }
}

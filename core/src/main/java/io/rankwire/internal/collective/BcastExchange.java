package io.rankwire.internal.collective;

/** The root posts its data, piece by piece, and the others copy it out. */
final class BcastExchange extends Exchange {
    /** A message is cut into about this many pieces at least, so that reading starts early. */
    private static final int MIN_PIECES = 4;

    private static final int MIN_PIECE_BYTES = 4096;

    private long bytes;
    private long piece;

    BcastExchange(Board board, int self, int size) {
        super(board, self, size);
    }

    @Override
    boolean prepare(int sheetBytes) {
        bytes = call.call.count * call.call.unitBytes;
        boolean pipelined = sheetBytes < board.slotBytes();
        piece = pipelined ? Math.clamp(bytes / MIN_PIECES & -64, MIN_PIECE_BYTES, sheetBytes) : sheetBytes;
        divide(bytes, piece, 1);
        return true;
    }

    @Override
    boolean posts() {
        return self == call.call.root;
    }

    @Override
    boolean reads(int member) {
        return member == call.call.root && member != self;
    }

    @Override
    long unsharedBytes() {
        return size == 2 ? bytes : 0;
    }

    @Override
    void fill(long index, long address) {
        call.output.copyTo(call.outputOffset + index * piece, address, pieceOf(bytes, piece, index));
    }

    @Override
    void consume(long index, long sheet) {
        if (posts()) return;
        call.output.copyFrom(
                call.outputOffset + index * piece, payload(call.call.root, sheet), pieceOf(bytes, piece, index));
    }
}

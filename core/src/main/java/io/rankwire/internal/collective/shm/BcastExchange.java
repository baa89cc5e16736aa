package io.rankwire.internal.collective.shm;

/** The root posts its data, piece by piece, and the others copy it out. */
final class BcastExchange extends Exchange {
    /** A vector is cut into about this many pieces at least, so that reading starts early. */
    private static final int MIN_PIECES = 4;

    private static final int MIN_PIECE_BYTES = 4096;

    private final boolean pipelined;
    private long piece;

    BcastExchange(Channel channel, Operands data, boolean pipelined) {
        super(channel, data);
        this.pipelined = pipelined;
    }

    @Override
    void prepare(int chunkBytes) {

        piece = pipelined ? Math.clamp(data.longestBytes / MIN_PIECES & -64, MIN_PIECE_BYTES, chunkBytes) : chunkBytes;
        divide(data.longestBytes, piece, 1);
        flowFromRoot();
    }

    @Override
    void fill(long index, long address) {
        data.input.copyTo(data.inputOffset + index * piece, address, pieceOf(data.longestBytes, piece, index));
    }

    @Override
    void consume(long index, long chunk) {
        if (posts) return;
        data.output.copyFrom(
                data.outputOffset + index * piece, payload(source, chunk), pieceOf(data.longestBytes, piece, index));
    }
}

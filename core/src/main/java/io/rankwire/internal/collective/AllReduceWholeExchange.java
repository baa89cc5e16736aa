package io.rankwire.internal.collective;

/** Each member posts its whole vector and reduces all of them: one step, for short vectors. */
final class AllReduceWholeExchange extends Exchange {
    private final Fold fold;
    private long bytes;
    private long piece;

    AllReduceWholeExchange(Board board, int self, int size, Fold fold) {
        super(board, self, size);
        this.fold = fold;
    }

    @Override
    boolean prepare(int sheetBytes) {
        bytes = call.call.count * call.call.unitBytes;
        piece = bytes <= sheetBytes ? sheetBytes : Fold.wholeUnits(sheetBytes, call.call.unitBytes);
        divide(bytes, piece, 1);
        return Fold.serves(call);
    }

    @Override
    void fill(long index, long address) {
        call.input.copyTo(call.inputOffset + index * piece, address, pieceOf(bytes, piece, index));
    }

    @Override
    void consume(long index, long sheet) {
        for (int member = 0; member < size; member++) fold.operands[member] = payload(member, sheet);
        fold.run(
                call,
                call.inputOffset + index * piece,
                call.outputOffset + index * piece,
                pieceOf(bytes, piece, index));
    }
}

package io.rankwire.internal.collective;

/**
 * For long vectors, which go a chunk at a time. A chunk has a slice for each member. On one sheet a member posts the
 * others' slices, and then reduces its own; on the next it posts that result, and then copies out the others'.
 */
final class AllReduceSlicedExchange extends Exchange {
    private final Fold fold;
    private long bytes;
    private long slice;

    AllReduceSlicedExchange(Board board, int self, int size, Fold fold) {
        super(board, self, size);
        this.fold = fold;
    }

    @Override
    boolean prepare(int sheetBytes) {
        int unitBytes = call.call.unitBytes;
        bytes = call.call.count * unitBytes;
        long room = Fold.wholeUnits(sheetBytes / (size - 1), unitBytes);
        if (room == 0 || !Fold.serves(call)) return false;
        // Equal chunks, so that the last leaves no member idle.
        long chunks = Math.ceilDiv(bytes, room * size);
        long grain = 64 % unitBytes == 0 && room >= 64 ? 64 : unitBytes;
        slice = Math.ceilDiv(Math.ceilDiv(bytes, chunks * size), grain) * grain;
        sheets = 2 * chunks;
        inBulk = true;
        return true;
    }

    /** A result follows its chunk's reduction, and the next chunk goes with it. */
    @Override
    long postable(long consumed) {
        return Math.min(sheets, consumed + 1 + consumed % 2);
    }

    @Override
    void fill(long index, long address) {
        long first = index / 2 * size;
        if (index % 2 == 1) {
            long length = pieceOf(bytes, slice, first + self);
            if (length > 0) call.output.copyTo(call.outputOffset + (first + self) * slice, address, length);
            return;
        }
        copyIn(first, self, address);
        copyIn(first + self + 1, size - self - 1, address + self * slice);
    }

    @Override
    void consume(long index, long sheet) {
        long first = index / 2 * size;
        if (index % 2 == 0) {
            for (int member = 0; member < size; member++) {
                fold.operands[member] = payload(member, sheet) + (self > member ? self - 1 : self) * slice;
            }
            long at = (first + self) * slice;
            fold.run(call, call.inputOffset + at, call.outputOffset + at, pieceOf(bytes, slice, first + self));
            return;
        }
        for (int member = 0; member < size; member++) {
            long length = pieceOf(bytes, slice, first + member);
            if (member == self || length == 0) continue;
            call.output.copyFrom(call.outputOffset + (first + member) * slice, payload(member, sheet), length);
        }
    }

    private void copyIn(long firstSlice, int slices, long address) {
        long length = Math.min(slices * slice, bytes - firstSlice * slice);
        if (length > 0) call.input.copyTo(call.inputOffset + firstSlice * slice, address, length);
    }
}

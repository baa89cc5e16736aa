package io.rankwire.internal.collective.shm;

/**
 * An allReduce of a long vector, which goes a stretch at a time. A stretch has a slice for each member. In one chunk a
 * member posts the others' slices, and then reduces its own; in the next it posts that result, and then copies out the
 * others'.
 */
final class SlicedExchange extends Exchange {
    private final Fold fold;
    private long bytes;
    private long slice;

    SlicedExchange(Channel channel, Operands data, Fold fold) {
        super(channel, data);
        this.fold = fold;
    }

    @Override
    void prepare(int chunkBytes) {
        int unitBytes = data.unitBytes;
        bytes = data.longestBytes;
        long room = Fold.wholeUnits(chunkBytes / (size - 1), unitBytes);
        // Equal stretches, so that the last leaves no member idle.
        long stretches = Math.ceilDiv(bytes, room * size);
        long grain = 64 % unitBytes == 0 && room >= 64 ? 64 : unitBytes;
        slice = Math.ceilDiv(Math.ceilDiv(bytes, stretches * size), grain) * grain;
        chunks = 2 * stretches;
        inline = false;
        flowAmongAll();
    }

    /** A result follows its stretch's reduction, and the next stretch goes with it. */
    @Override
    long postable(long consumed) {
        return Math.min(chunks, consumed + 1 + consumed % 2);
    }

    @Override
    long reach(long count) {
        return written(count + 1);
    }

    @Override
    long written(long consumed) {
        return consumed / 2 * size * slice;
    }

    @Override
    void fill(long index, long address) {
        long first = index / 2 * size;
        if (index % 2 == 1) {
            long length = pieceOf(bytes, slice, first + self);
            if (length > 0) data.output.copyTo(data.outputOffset + (first + self) * slice, address, length);
            return;
        }
        copyIn(first, self, address);
        copyIn(first + self + 1, size - self - 1, address + self * slice);
    }

    @Override
    void consume(long index, long chunk) {
        long first = index / 2 * size;
        if (index % 2 == 0) {
            for (int member = 0; member < size; member++) {
                fold.set(member, payload(member, chunk) + (self > member ? self - 1 : self) * slice);
            }
            long at = (first + self) * slice;
            fold.run(data.inputOffset + at, data.outputOffset + at, pieceOf(bytes, slice, first + self));
            return;
        }
        for (int member = 0; member < size; member++) {
            long length = pieceOf(bytes, slice, first + member);
            if (member == self || length == 0) continue;
            data.output.copyFrom(data.outputOffset + (first + member) * slice, payload(member, chunk), length);
        }
    }

    private void copyIn(long firstSlice, int slices, long address) {
        long length = Math.min(slices * slice, bytes - firstSlice * slice);
        if (length > 0) data.input.copyTo(data.inputOffset + firstSlice * slice, address, length);
    }
}

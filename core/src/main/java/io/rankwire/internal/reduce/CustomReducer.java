package io.rankwire.internal.reduce;

import io.rankwire.internal.memory.Region;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;

/** A user's operation. It sees copies, so that it can harm neither an input nor a transport's buffer. */
final class CustomReducer implements Reducer {
    private final Combiner combiner;
    private final long blockBytes;
    private MemorySegment leftBlock = MemorySegment.NULL;
    private MemorySegment rightBlock = MemorySegment.NULL;

    CustomReducer(long unitBytes, Combiner combiner) {
        this.combiner = combiner;
        this.blockBytes = Math.max(1, Workbench.BLOCK_BYTES / unitBytes) * unitBytes;
    }

    @Override
    public void combine(
            Region out, long outOffset, Region left, long leftOffset, Region right, long rightOffset, long bytes) {
        if (leftBlock.byteSize() == 0) {
            // The collector frees these, so a segment that the user's code keeps never dangles.
            Arena arena = Arena.ofAuto();
            rightBlock = arena.allocate(blockBytes, 64);
            leftBlock = arena.allocate(blockBytes, 64);
        }
        for (long done = 0; done < bytes; done += blockBytes) {
            long length = Math.min(blockBytes, bytes - done);
            left.copyTo(leftOffset + done, leftBlock.address(), length);
            right.copyTo(rightOffset + done, rightBlock.address(), length);
            combiner.combine(leftBlock.asSlice(0, length), rightBlock.asSlice(0, length));
            out.copyFrom(outOffset + done, rightBlock.address(), length);
        }
    }
}

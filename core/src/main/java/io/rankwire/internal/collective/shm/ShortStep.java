package io.rankwire.internal.collective.shm;

import io.rankwire.internal.collective.plan.schedule.Collective;
import io.rankwire.internal.collective.plan.schedule.GroupStep;
import io.rankwire.internal.memory.ArrayRegion;
import io.rankwire.internal.memory.ElementType;
import io.rankwire.internal.memory.Region;
import io.rankwire.internal.memory.Regions;
import io.rankwire.internal.progress.Waiters;
import io.rankwire.internal.reduce.Reducer;
import io.rankwire.internal.reduce.Reducers;
import org.jspecify.annotations.Nullable;

/**
 * A call that is one group step of one chunk in its cell, with even blocks, carried out in a few shallow methods. Most calls of
 * most programs are such, and they run interpreted or barely compiled for a long time.
 *
 * <p>It posts and reads just what a {@link GroupRun} would, so members need not agree on which of the two they use. When
 * anything is unusual or slow it stops, and a {@code GroupRun} goes on from the chunk that it may have posted.
 */
public final class ShortStep {
    public final long signature;

    private final Channel channel;
    private final int self;
    private final int size;

    /** Of the vector, or of one block. */
    private final int bytes;

    private final boolean posts;

    /** Whether an input has a block for each member. Its chunk is then all of them but the poster's own. */
    private final boolean scatters;

    /** From one member's block to the next in this one's input and output; 0 where that is not divided. */
    private final long inputStride;

    private final long outputStride;

    /** Whether it moves a block from its own input to its own output. */
    private final boolean keepsOwn;

    /** It reads the members from the first up to the second, itself aside. */
    private final int firstSource;

    private final int endOfSources;
    private final @Nullable Reducer reducer;

    /** For a reduction: the operands, side by side. */
    private final ArrayRegion operands;

    ShortStep(
            Channel channel,
            GroupStep step,
            long signature,
            int bytes,
            ElementType type,
            @Nullable Reducer reducer,
            Reducers reducers) {
        this.channel = channel;
        this.signature = signature;
        this.bytes = bytes;
        this.reducer = step.combines() ? reducer : null;
        operands = reducers.partial(type, 0);
        self = step.me();
        size = step.group().size();
        posts = step.posts(self);
        scatters = scatters(step.pattern());
        inputStride = step.inputBlocks() == null ? 0 : bytes;
        outputStride = step.outputBlocks() == null ? 0 : bytes;
        keepsOwn = !step.combines() && inputStride + outputStride > 0;
        boolean fromRoot = step.pattern() == Collective.BCAST || step.pattern() == Collective.SCATTER;
        boolean readsAll = !fromRoot && step.reads((self + 1) % size);
        firstSource = fromRoot ? step.root() : 0;
        endOfSources = readsAll ? size : fromRoot ? firstSource + 1 : 0;
    }

    /** Whether a step can be one, if its vector or each of its blocks has so many bytes. */
    public static boolean fits(GroupStep step, long bytes) {
        int size = step.group().size();
        return bytes * (scatters(step.pattern()) ? size - 1 : 1) <= Channel.INLINE_BYTES
                && bytes * size <= (step.combines() ? Reducers.PARTIAL_BYTES : GroupStep.WHOLE_VECTOR_BYTES);
    }

    private static boolean scatters(Collective pattern) {
        return pattern == Collective.SCATTER
                || pattern == Collective.REDUCE_SCATTER
                || pattern == Collective.ALL_TO_ALL;
    }

    /**
     * Returns false if a {@link GroupRun} has to take the step over. The regions are {@linkplain Regions#isPlain plain}, and
     * overlap only as the vectors of a reduction in place.
     */
    public boolean run(Region input, long inputOffset, Region output, long outputOffset, int label, Waiters waiters) {
        long chunk = channel.nextChunk;
        if (posts) {
            if (channel.laggard(chunk - Channel.CELLS) != Channel.NOBODY && !awaitCell(chunk, waiters)) return false;
            if (scatters) scatter(input, inputOffset, channel.inline(self, chunk));
            else if (bytes > 0) input.copyTo(inputOffset, channel.inline(self, chunk), bytes);
            channel.post(chunk, signature, label, 0);
        }
        for (int member = firstSource; member < endOfSources; member++) {
            if (member == self) continue;
            long payload = channel.arrival(member, chunk, signature, label);
            if (payload == Channel.MISSING) payload = awaitArrival(member, chunk, label, waiters);
            if (payload == Channel.MISSING || payload == Channel.FOREIGN) return false;
            if (reducer == null && bytes > 0)
                output.copyFrom(outputOffset + member * outputStride, payload + placeIn(member), bytes);
        }
        if (endOfSources - firstSource == size) {
            if (reducer != null) reduce(reducer, chunk, input, inputOffset + self * inputStride, output, outputOffset);
            channel.allHaveBegun(chunk);
        }
        if (keepsOwn)
            Regions.copyPlain(
                    input, inputOffset + self * inputStride, output, outputOffset + self * outputStride, bytes);
        channel.nextChunk = chunk + 1;
        channel.finishWith(chunk);
        return true;
    }

    private void scatter(Region input, long inputOffset, long cell) {
        long before = (long) self * bytes;
        input.copyTo(inputOffset, cell, before);
        input.copyTo(inputOffset + before + bytes, cell + before, (size - 1L) * bytes - before);
    }

    /** Where this member's bytes lie in another's chunk. */
    private long placeIn(int poster) {
        return !scatters ? 0 : (self > poster ? self - 1L : self) * bytes;
    }

    /** The loops that wait are hot long before the rest, and are methods of their own so that they are compiled alone. */
    private long awaitArrival(int member, long chunk, int label, Waiters waiters) {
        long payload = Channel.MISSING;
        for (int pauses = 0; payload == Channel.MISSING && waiters.pause(pauses); pauses++)
            payload = channel.arrival(member, chunk, signature, label);
        return payload;
    }

    private boolean awaitCell(long chunk, Waiters waiters) {
        for (int pauses = 0; waiters.pause(pauses); pauses++) {
            if (channel.laggard(chunk - Channel.CELLS) == Channel.NOBODY) return true;
        }
        return false;
    }

    private void reduce(Reducer with, long chunk, Region input, long inputOffset, Region output, long outputOffset) {
        for (int member = 0; member < size; member++) {
            long at = (long) member * bytes;
            if (member == self) Regions.copyPlain(input, inputOffset, operands, at, bytes);
            else operands.copyFrom(at, channel.inline(member, chunk) + placeIn(member), bytes);
        }
        with.combineAll(operands, size, bytes);
        Regions.copyPlain(operands, 0, output, outputOffset, bytes);
    }
}

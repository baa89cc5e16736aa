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
 * A barrier, bcast, reduce or allReduce that is one group step of one chunk in its cell, carried out in a few shallow methods.
 * Most calls of most programs are such, and they run interpreted or barely compiled for a long time.
 *
 * <p>It posts and reads just what a {@link GroupRun} would, so members need not agree on which of the two they use. When
 * anything is unusual or slow it stops, and a {@code GroupRun} goes on from the chunk that it may have posted.
 */
public final class ShortStep {
    public final long signature;

    private final Channel channel;
    private final int bytes;
    private final boolean posts;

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
        posts = step.posts(step.me());
        boolean bcast = step.pattern() == Collective.BCAST;
        boolean readsNobody = posts && (bcast || step.pattern() == Collective.REDUCE);
        firstSource = bcast ? step.root() : 0;
        endOfSources = readsNobody
                ? firstSource
                : bcast ? firstSource + 1 : step.group().size();
    }

    /** Whether a step of so many bytes can be one. */
    public static boolean fits(GroupStep step, long bytes) {
        return switch (step.pattern()) {
            case BARRIER, BCAST -> bytes <= Channel.INLINE_BYTES;
            case REDUCE, ALL_REDUCE ->
                bytes <= Channel.INLINE_BYTES && bytes * step.group().size() <= Reducers.PARTIAL_BYTES;
            default -> false;
        };
    }

    /** Returns false if a {@link GroupRun} has to take the step over. The regions are {@linkplain Regions#isPlain plain}. */
    public boolean run(Region input, long inputOffset, Region output, long outputOffset, int label, Waiters waiters) {
        Channel own = channel;
        long chunk = own.nextChunk;

        if (posts) {
            if (own.laggard(chunk - Channel.CELLS) != Channel.NOBODY && !awaitCell(chunk, waiters)) return false;
            if (bytes > 0) input.copyTo(inputOffset, own.inline(own.self, chunk), bytes);
            own.post(chunk, signature, label, 0);
        }
        for (int member = firstSource; member < endOfSources; member++) {
            if (member == own.self) continue;
            long payload = own.arrival(member, chunk, signature, label);
            if (payload == Channel.MISSING) payload = awaitArrival(member, chunk, label, waiters);
            if (payload == Channel.MISSING || payload == Channel.FOREIGN) return false;
            if (reducer == null && bytes > 0) output.copyFrom(outputOffset, payload, bytes);
        }
        if (endOfSources - firstSource > 1) {
            if (reducer != null) reduce(reducer, chunk, input, inputOffset, output, outputOffset);
            own.allHaveBegun(chunk);
        }
        own.nextChunk = chunk + 1;
        own.finishWith(chunk);
        return true;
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
        for (int member = 0; member < endOfSources; member++) {
            long at = (long) member * bytes;
            if (member == channel.self) Regions.copyPlain(input, inputOffset, operands, at, bytes);
            else operands.copyFrom(at, channel.inline(member, chunk), bytes);
        }
        with.combineAll(operands, endOfSources, bytes);
        Regions.copyPlain(operands, 0, output, outputOffset, bytes);
    }
}

package io.rankwire.internal.collective.exec;

import io.rankwire.internal.collective.plan.schedule.Collective;
import io.rankwire.internal.collective.plan.schedule.Partition;
import io.rankwire.internal.memory.BufferPool;
import io.rankwire.internal.memory.ElementType;
import io.rankwire.internal.memory.Raw;
import io.rankwire.internal.memory.RawRegion;
import io.rankwire.internal.memory.Region;
import io.rankwire.internal.progress.Failure;
import io.rankwire.internal.protocol.match.Transfer;
import io.rankwire.internal.reduce.Mean;
import io.rankwire.internal.reduce.Operator;
import io.rankwire.internal.reduce.Reducer;
import org.jspecify.annotations.Nullable;

/**
 * Carries out an average whose operands meet in several steps or in the switches, as sums that cannot overflow. Reused with its invocation.
 *
 * <p>The call's plan runs on wide copies of its spans. A long vector of floats or doubles avoids those copies, and half
 * of the traffic: its members first take a <em>vote</em> on whether any holds a huge value, and if none does they take the
 * plain way. A plan counts in units, so both ways combine ranks in the same order, and the vote changes no bit.
 *
 * <p>For each phase the invocation is pointed at that phase's memory and plan. All phases have the call's number, and
 * their messages match in order.
 */
@SuppressWarnings("NullAway.Init") // start() and borrow() set the fields.
final class Averaging {
    /** Up to here the wide form's extra bytes take less than the vote's rounds, at 10 µs and 3 GB/s. */
    private static final int ALWAYS_WIDE_BYTES = 32 << 10;

    private enum Phase {
        NONE,
        VOTE,
        PLAIN,
        WIDE
    }

    private final Collectives collectives;
    private final Invocation call;
    private final BufferPool pool;
    private final RawRegion phaseInput = new RawRegion();
    private final RawRegion phaseOutput = new RawRegion();
    private Phase phase = Phase.NONE;
    private Mean mean;

    /** From the pool: the phase's input, and behind it its output unless that is in place. */
    private long buffer;

    private long bufferBytes;

    /** Whether the invocation points at a phase's memory, while the fields below keep what it was made with. */
    private boolean borrowing;

    private PlanCache.Entry plan;
    private ElementType type;
    private @Nullable Reducer reducer;
    private Region input;
    private long inputOffset;
    private Region output;
    private long outputOffset;

    Averaging(Collectives collectives, Invocation call) {
        this.collectives = collectives;
        this.call = call;
        this.pool = collectives.messenger.pool();
    }

    void start(Mean steps) {
        mean = steps;
        boolean votes = mean.hasPlainWay() && inputCount() * call.type.bytes() > ALWAYS_WIDE_BYTES;
        if (!enter(votes ? Phase.VOTE : Phase.WIDE)) collectives.finish(call);
    }

    /** After a run of the call has ended. Returns whether another phase has begun, which will end the call itself. */
    boolean advance() {
        Phase ended = phase;
        phase = Phase.NONE;
        if (borrowing) restore();
        boolean huge = ended == Phase.VOTE && Raw.getInt(buffer) != 0;
        try {
            if (call.failure() == null && call.divisor > 0) conclude(ended);
        } catch (Throwable thrown) {
            collectives.operatorThrew(call, thrown);
        }
        giveBuffer();
        return ended == Phase.VOTE && call.failure() == null && enter(huge ? Phase.WIDE : Phase.PLAIN);
    }

    /** Returns false if the call has failed instead. */
    private boolean enter(Phase next) {
        try {
            if (next == Phase.VOTE) castVote();
            if (next == Phase.WIDE) widenInput();
            if (!call.memoryAlive()) collectives.stepFailed(call, Failure.MEMORY_CLOSED);
        } catch (Throwable thrown) {
            collectives.operatorThrew(call, thrown);
        }
        if (call.failure() != null) {
            giveBuffer();
            return false;
        }
        phase = next;
        if (next == Phase.VOTE) {
            borrow(collectives.votePlan(), ElementType.INT, Integer.BYTES);
            call.reducer = collectives.reducers.of(Operator.BIT_OR, ElementType.INT);
        } else if (next == Phase.WIDE) {
            borrow(call.plan, mean.wideType(), mean.wideBytes());
            call.reducer = mean.wideSum();
        }
        collectives.runPlan(call);
        return true;
    }

    private void conclude(Phase ended) {
        long count = call.call.count;
        if (ended == Phase.PLAIN) mean.divide(call.output, call.outputOffset, count, call.divisor);
        if (ended == Phase.WIDE) mean.narrow(phaseOutput, 0, call.output, call.outputOffset, count, call.divisor);
    }

    private void castVote() {
        takeBuffer(Integer.BYTES);
        phaseOutput.at(buffer);
        boolean huge = false;
        for (int block = 0; block < inputBlocks() && !huge; block++) {
            long offset = call.inputOffset + firstOf(block) * call.type.bytes();
            huge = !mean.leavesHeadroom(call.input, offset, countOf(block));
        }
        Raw.putInt(buffer, huge ? 1 : 0);
    }

    /** The copy keeps the gaps between blocks, since the plan has their offsets. */
    private void widenInput() {
        CallKey key = call.call;
        long extent = 0;
        for (int block = 0; block < inputBlocks(); block++) extent = Math.max(extent, firstOf(block) + countOf(block));
        boolean hasOutput = key.collective != Collective.REDUCE || key.root == collectives.self;
        takeBuffer((extent + (hasOutput && !key.inPlace ? key.count : 0)) * mean.wideBytes());
        long firstOutput = !key.inPlace ? extent : inputBlocks() == 1 ? 0 : firstOf(collectives.self);
        phaseOutput.at(buffer + firstOutput * mean.wideBytes());
        for (int block = 0; block < inputBlocks(); block++) {
            long offset = call.inputOffset + firstOf(block) * call.type.bytes();
            mean.widen(call.input, offset, phaseInput, firstOf(block) * mean.wideBytes(), countOf(block));
        }
    }

    private int inputBlocks() {
        return call.call.collective == Collective.REDUCE_SCATTER ? collectives.context.size() : 1;
    }

    private long firstOf(int block) {
        Partition blocks = call.call.inputBlocks;
        return blocks == null ? call.call.count * block : blocks.offset(block);
    }

    private long countOf(int block) {
        Partition blocks = call.call.inputBlocks;
        return blocks == null ? call.call.count : blocks.count(block);
    }

    /** The same on all members. */
    private long inputCount() {
        long count = 0;
        for (int block = 0; block < inputBlocks(); block++) count += countOf(block);
        return count;
    }

    private void takeBuffer(long bytes) {
        buffer = pool.take(bytes);
        bufferBytes = bytes;
        phaseInput.at(buffer);
    }

    private void giveBuffer() {
        pool.give(buffer, bufferBytes);
        bufferBytes = 0;
    }

    private void borrow(PlanCache.Entry phasePlan, ElementType phaseType, int unitBytes) {
        borrowing = true;
        plan = call.plan;
        type = call.type;
        reducer = call.reducer;
        input = call.input;
        inputOffset = call.inputOffset;
        output = call.output;
        outputOffset = call.outputOffset;
        point(phasePlan, phaseType, unitBytes, phaseInput, 0, phaseOutput, 0);
    }

    private void restore() {
        borrowing = false;
        point(plan, type, type.bytes(), input, inputOffset, output, outputOffset);
        call.reducer = reducer;
        input = Transfer.NO_MEMORY;
        output = Transfer.NO_MEMORY;
    }

    private void point(
            PlanCache.Entry by, ElementType of, int unitBytes, Region from, long fromOffset, Region to, long toOffset) {
        call.plan = by;
        call.type = of;
        call.call.unitBytes = unitBytes;
        call.input = from;
        call.inputOffset = fromOffset;
        call.output = to;
        call.outputOffset = toOffset;
    }
}
